note
	description: "Two clients print inside blocks on one supplier. Only RQ keeps their lines apart."

class
	APPLICATION

create
	make

feature

	make
		local
			desk: separate DESK
			one, two: separate CLIENT
		do
			create desk
			create one.make (1)
			create two.make (2)
			separate one as a, two as b do
				a.visit (desk)
				b.visit (desk)
			end
		end

end
