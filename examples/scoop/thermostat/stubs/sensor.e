class SENSOR

feature

	temperature: INTEGER
		do
			Result := {CHOICE}.integer (15, 25)
		end

end
