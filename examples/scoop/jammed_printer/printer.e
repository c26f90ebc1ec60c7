class PRINTER

feature

	printed: INTEGER

	output (pages: INTEGER)
			-- An empty job jams the printer.
		do
			if pages = 0 then
				(create {DEVELOPER_EXCEPTION}).raise
			end
			printed := printed + pages
		end

end
