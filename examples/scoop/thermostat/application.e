note
	description: "[
		The sensor is written in C, so graft gives no verdict. With the stub, it finds the temperature that no branch covers:
		graft explore examples/scoop/thermostat --with examples/scoop/thermostat/stubs/sensor.e
	]"

class APPLICATION

create
	make

feature

	is_heating, is_resting: BOOLEAN

	make
		local
			sensor: SENSOR
			degrees: INTEGER
		do
			create sensor
			degrees := sensor.temperature
			is_heating := degrees < 19
			is_resting := degrees > 19
			check
				decided: is_heating or is_resting
			end
		end

end
