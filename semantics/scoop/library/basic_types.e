-- The operators of these classes are instructions. A "conversion" keeps the whole part of a value, as far as the type of
-- its result has room for it. A "checked conversion" requires that the value fits.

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

	zero: like Current do end

	one: like Current do Result := 1 end

	to_real, to_real_32, truncated_to_real: REAL_32 external "conversion" end

	to_real_64, to_double: REAL_64 external "conversion" end

	power alias "^" (exponent: REAL_64): REAL_64
		do
			if exponent /= exponent.truncated_to_integer then _stop ("a power whose exponent is no integer") end
			Result := 1
			across 1 |..| exponent.truncated_to_integer.abs as i loop Result := Result * Current end
			if exponent < 0 then Result := 1 / Result end
		end

end

deferred class _INTEGER

inherit _NUMBER HASHABLE undefine is_equal, out, twin end

feature

	to_integer_8: INTEGER_8 external "checked conversion" end

	as_integer_8: INTEGER_8 external "conversion" end

	to_integer_16: INTEGER_16 external "checked conversion" end

	as_integer_16: INTEGER_16 external "conversion" end

	to_integer, to_integer_32: INTEGER external "checked conversion" end

	as_integer_32: INTEGER external "conversion" end

	to_integer_64: INTEGER_64 external "checked conversion" end

	as_integer_64: INTEGER_64 external "conversion" end

	to_natural_8: NATURAL_8 external "checked conversion" end

	as_natural_8: NATURAL_8 external "conversion" end

	to_natural_16: NATURAL_16 external "checked conversion" end

	as_natural_16: NATURAL_16 external "conversion" end

	to_natural_32: NATURAL external "checked conversion" end

	as_natural_32: NATURAL external "conversion" end

	to_natural_64: NATURAL_64 external "checked conversion" end

	as_natural_64: NATURAL_64 external "conversion" end

	is_valid_character_8_code: BOOLEAN do Result := 0 <= Current and Current <= 255 end

	to_character_8: CHARACTER require valid_character: is_valid_character_8_code do Result := _as_character end

	to_character_32: CHARACTER
		do
			if Current > 255 then _stop ("a character with a code above 255") end
			Result := to_character_8
		end

	_as_character: CHARACTER external "conversion" end

	_bit_count: INTEGER external "bit_count" end

	to_boolean: BOOLEAN do Result := Current /= 0 end

	bit_and alias "&" (other: like Current): like Current do Result := _bit_and (Current, other) end

	bit_or alias "|" (other: like Current): like Current do Result := Current + other - (Current & other) end

	bit_xor (other: like Current): like Current do Result := (Current | other) - (Current & other) end

	bit_not: like Current do Result := - Current - 1 end

	bit_shift_left alias "|<<" (n: INTEGER): like Current
		require
			valid_count: 0 <= n and n <= _bit_count
		do
			Result := Current
			across 1 |..| n as i loop Result := Result * 2 end
		end

	bit_shift_right alias "|>>" (n: INTEGER): like Current
		require
			valid_count: 0 <= n and n <= _bit_count
		do
			Result := Current
			across 1 |..| n as i loop Result := (Result - (Result & 1)) // 2 end
		end

	bit_test (n: INTEGER): BOOLEAN require valid_bit: 0 <= n and n < _bit_count do Result := (Current |>> n) & 1 = 1 end

	hash_code: INTEGER do Result := as_natural_32 \\ 2147483648 end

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

class NATURAL_64 inherit _INTEGER redefine abs, out end feature
	min_value: NATURAL_64 = 0
	max_value: NATURAL_64 do Result := Result - 1 end
	abs: NATURAL_64 do Result := Current end
	out: STRING do Result := if Current < 10 then "" else _numeral (Current // 10) end + _numeral (Current \\ 10) end
end

deferred class _REAL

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

class REAL_64 inherit _REAL end

class REAL_32

inherit _REAL redefine out end

feature

	out: STRING
			-- Six digits, as C's `%g' writes them.
		local
			scaled: REAL_64
			exponent, nearest: INTEGER
			digits: STRING
		do
			from scaled := abs; exponent := 5 until scaled < 999_999.5 loop scaled := scaled / 10; exponent := exponent + 1 end
			from until scaled = 0 or scaled >= 99_999.95 loop scaled := scaled * 10; exponent := exponent - 1 end
			nearest := scaled.rounded
				-- C rounds a tie to the even digit, but `rounded' away from zero.
			if scaled + 0.5 = nearest then nearest := nearest - nearest \\ 2 end
			digits := nearest.out
			if scaled = 0 then
				Result := "0"
			elseif exponent < -4 or exponent > 5 then
				Result := _with_point (digits, 1) + (if exponent < 0 then "e-" else "e+" end) + ("0" + exponent.abs.out).tail (2)
			else
				Result := _with_point (("0000").head ((- exponent).max (0)) + digits, exponent.max (0) + 1)
			end
			if Current < 0 then Result.precede ('-') end
		end

	_with_point (digits: STRING; whole: INTEGER): STRING
		do
			from Result := digits.head (whole) + "." + digits.tail (digits.count - whole) until not Result.ends_with ("0") loop
				Result.remove_tail (1)
			end
			if Result.ends_with (".") then Result.remove_tail (1) end
		end

end

-- Nothing makes any pointer but the default one.
class POINTER

inherit _BASIC redefine out end

feature

	out: STRING do Result := "0x0" end

	is_default_pointer: BOOLEAN = True

end

-- A type is its id. Its generic parameter is dropped.
class TYPE

inherit _BASIC redefine out end

convert to_string_8: {STRING}

feature

	type_id, hash_code: INTEGER do _assume ("type ids count from 1, and differ from a compiler's"); Result := _id end

	name, name_32, out, to_string_8: STRING do Result := _type_name end

	_id: INTEGER external "conversion" end

	_type_name: STRING external "type_name" end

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

	next: CHARACTER do Result := Current + 1 end

	previous: CHARACTER do Result := Current - 1 end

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
