note
	description: "[
		A command fails on the printer, and its block ends without a query. Is the client told in its next block?
		Today it is not: the exception is lost. The runtime of 2014 told it, so the check fails there.
	]"

class APPLICATION

create
	make

feature

	was_told: BOOLEAN

	make
		local
			printer: separate PRINTER
		do
			create printer
			send (printer, 0)
			send (printer, 1)
			check
				never_told: not was_told
			end
		end

	send (printer: separate PRINTER; pages: INTEGER)
		do
			if not was_told then
				printer.output (pages)
			end
		rescue
			was_told := True
			retry
		end

end
