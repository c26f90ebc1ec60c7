note
	description: "Remembers its last visitor."

class
	DESK

feature

	last: INTEGER

	sign (visitor: INTEGER)
		do
			last := visitor
		end

end
