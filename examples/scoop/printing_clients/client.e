note
	description: "Prints twice inside one block."

class
	CLIENT

create
	make

feature

	number: INTEGER

	make (a_number: INTEGER)
		do
			number := a_number
		end

	visit (desk: separate DESK)
		do
			print ("in " + number.out)
			desk.sign (number)
			print ("out " + number.out)
		end

end
