-- The operators of these classes are instructions. A "conversion" keeps the whole part of a value, as far as the type of
-- its result has room for it.

deferred class _BASIC

inherit COMPARABLE redefine twin end

feature

	item, twin: like Current do Result := Current end

	is_less alias "<" (other: like Current): BOOLEAN do Result := Current < other end

end

deferred class _NUMBER

inherit _BASIC redefine out end

feature

	out: STRING do Result := _numeral (Current) end

	abs: like Current do Result := Current.max (- Current) end

	sign: INTEGER do Result := three_way_comparison (0) end

	to_real, to_real_32, to_real_64, to_double, truncated_to_real: REAL external "conversion" end

	power alias "^" (exponent: INTEGER): REAL
		do
			Result := 1
			across 1 |..| exponent.abs as i loop Result := Result * Current end
			if exponent < 0 then Result := 1 / Result end
		end

end

deferred class _INTEGER

inherit _NUMBER HASHABLE undefine is_equal, out, twin end

feature

	to_integer_8, as_integer_8: INTEGER_8 external "conversion" end

	to_integer_16, as_integer_16: INTEGER_16 external "conversion" end

	to_integer, to_integer_32, as_integer_32: INTEGER external "conversion" end

	to_integer_64, as_integer_64: INTEGER_64 external "conversion" end

	to_natural_8, as_natural_8: NATURAL_8 external "conversion" end

	to_natural_16, as_natural_16: NATURAL_16 external "conversion" end

	to_natural_32, as_natural_32: NATURAL external "conversion" end

	to_natural_64, as_natural_64: NATURAL_64 external "conversion" end

	to_character_8, to_character_32: CHARACTER external "conversion" end

	to_boolean: BOOLEAN do Result := Current /= 0 end

	bit_and alias "&" (other: like Current): like Current do Result := _bit_and (Current, other) end

	bit_or alias "|" (other: like Current): like Current do Result := Current + other - (Current & other) end

	bit_xor (other: like Current): like Current do Result := (Current | other) - (Current & other) end

	bit_not: like Current do Result := - Current - 1 end

	bit_shift_left alias "|<<" (n: INTEGER): like Current
		require
			non_negative: n >= 0
		do
			Result := Current
			across 1 |..| n.min (64) as i loop Result := Result * 2 end
		end

	bit_shift_right alias "|>>" (n: INTEGER): like Current
		require
			non_negative: n >= 0
		do
			Result := Current
			across 1 |..| n.min (64) as i loop Result := (Result - (Result & 1)) // 2 end
		end

	bit_test (n: INTEGER): BOOLEAN do Result := (Current |>> n) & 1 = 1 end

	hash_code: INTEGER do Result := to_natural_32 \\ 0x80000000 end

end

class INTEGER_8 inherit _INTEGER feature
	min_value: INTEGER_8 = -128
	max_value: INTEGER_8 = 127
end

class INTEGER_16 inherit _INTEGER feature
	min_value: INTEGER_16 = -32_768
	max_value: INTEGER_16 = 32_767
end

class INTEGER inherit _INTEGER feature
	min_value: INTEGER = -2_147_483_648
	max_value: INTEGER = 2_147_483_647
end

class INTEGER_64 inherit _INTEGER feature
	min_value: INTEGER_64 do Result := - max_value - 1 end
	max_value: INTEGER_64 = 9_223_372_036_854_775_807
end

class NATURAL_8 inherit _INTEGER feature
	min_value: NATURAL_8 = 0
	max_value: NATURAL_8 = 255
end

class NATURAL_16 inherit _INTEGER feature
	min_value: NATURAL_16 = 0
	max_value: NATURAL_16 = 65_535
end

class NATURAL inherit _INTEGER feature
	min_value: NATURAL = 0
	max_value: NATURAL = 4_294_967_295
end

class NATURAL_64 inherit _INTEGER redefine abs, out, to_real, to_real_32, to_real_64, to_double end feature
	min_value: NATURAL_64 = 0
	max_value: NATURAL_64 do Result := Result - 1 end
	abs: NATURAL_64 do Result := Current end
	out: STRING do Result := if Current < 10 then "" else _numeral (Current // 10) end + _numeral (Current \\ 10) end
	to_real, to_real_32, to_real_64, to_double: REAL do Result := _unsigned_real (Current) end
end

class REAL

inherit _NUMBER

feature

	truncated_to_integer: INTEGER external "conversion" end

	truncated_to_integer_64: INTEGER_64 external "conversion" end

	floor: INTEGER
		do
			Result := truncated_to_integer
			if Current < Result then Result := Result - 1 end
		end

	ceiling: INTEGER do Result := - (- Current).floor end

	rounded: INTEGER do Result := sign * (abs + 0.5).floor end

end

class BOOLEAN

inherit _BASIC redefine out end

feature

	out: STRING do Result := if Current then "True" else "False" end end

	to_integer: INTEGER external "conversion" end

end

class CHARACTER

inherit _BASIC redefine out end HASHABLE undefine is_equal, out, twin end

feature

	out: STRING do Result := _slice (_alphabet, code + 1, code + 1) end

	code, hash_code: INTEGER external "conversion" end

	natural_32_code: NATURAL external "conversion" end

	to_character_8, to_character_32: CHARACTER external "conversion" end

	plus alias "+" (offset: INTEGER): CHARACTER do Result := (code + offset).to_character_8 end

	minus alias "-" (offset: INTEGER): CHARACTER do Result := (code - offset).to_character_8 end

	is_digit: BOOLEAN do Result := '0' <= Current and Current <= '9' end

	is_lower: BOOLEAN do Result := 'a' <= Current and Current <= 'z' end

	is_upper: BOOLEAN do Result := 'A' <= Current and Current <= 'Z' end

	is_alpha: BOOLEAN do Result := is_lower or is_upper end

	is_space: BOOLEAN do Result := Current = ' ' or (9 <= code and code <= 13) end

	as_lower, lower: CHARACTER do Result := if is_upper then Current + 32 else Current end end

	as_upper, upper: CHARACTER do Result := if is_lower then Current - 32 else Current end end

end
