class SENSOR

feature

	temperature: INTEGER
		external
			"C use %"sensor.h%""
		end

end
