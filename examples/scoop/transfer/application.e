note
	description: "Pays out of an account before paying in, within one routine."

class
	APPLICATION

create
	make

feature

	amount: INTEGER = 30

	make
		local
			account: separate ACCOUNT
		do
			create account.make (20)
			separate account as a do
				a.exchange (amount, 50)
			end
		end

end
