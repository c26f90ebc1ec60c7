class
	ACCOUNT

create
	make

feature

	balance: INTEGER

	make (opening: INTEGER)
		do
			balance := opening
		end

	exchange (paid, received: INTEGER)
		do
			balance := balance - paid
			balance := balance + received
		end

invariant
	covered: balance >= 0

end
