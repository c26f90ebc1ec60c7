class STRING

inherit
	COMPARABLE redefine out, copy, is_equal end
	HASHABLE undefine out, copy, is_equal end
	_INDEXED [CHARACTER] undefine out, copy, is_equal end

create make, make_empty, make_filled, make_from_string, make_from_separate

feature -- Creation

	make (capacity: INTEGER) require valid_capacity: capacity >= 0 do wipe_out end

	make_empty, wipe_out do _set_text ("") end

	make_filled (c: CHARACTER; n: INTEGER)
		require
			valid_count: n >= 0
		do
			wipe_out
			across 1 |..| n as i loop extend (c) end
		end

	make_from_string, copy (other: STRING) require other /= Void do _set_text (other) end

	make_from_separate (other: separate STRING)
		require
			other /= Void
		do
				-- The query waits for the commands that were logged before it.
			_set_text (_slice (other, 1, other.count))
		end

feature -- Access

	count: INTEGER do Result := _length (Current) end

	is_empty: BOOLEAN do Result := count = 0 end

	valid_index (i: INTEGER): BOOLEAN do Result := 1 <= i and i <= count end

	item alias "[]", at alias "@", _at (i: INTEGER): CHARACTER assign put
		require
			valid_index: valid_index (i)
		local
			position: INTEGER
		do
			position := _find (_alphabet, _slice (Current, i, i))
			if position = 0 then _stop ("a character with a code above 255") end
			Result := (position - 1)._as_character
		end

	code (i: INTEGER): NATURAL do Result := item (i).natural_32_code end

	substring (first, last: INTEGER): STRING
		do
			Result := if 1 <= first and first <= last and last <= count then _slice (Current, first, last) else "" end
		end

	head (n: INTEGER): STRING require n >= 0 do Result := substring (1, n.min (count)) end

	tail (n: INTEGER): STRING require n >= 0 do Result := substring (count - n.min (count) + 1, count) end

	out, string, as_string_32, to_string_32: STRING do Result := _join (Current, "") end

	as_string_8, to_string_8: STRING do Result := Current end

	plus alias "+" (other: STRING): STRING require other /= Void do Result := _join (Current, other) end

	as_lower: STRING do Result := ""; across Current as c loop Result.extend (c.item.as_lower) end end

	as_upper: STRING do Result := ""; across Current as c loop Result.extend (c.item.as_upper) end end

	hash_code: INTEGER do across Current as c loop Result := (Result \\ 8388593) * 256 + c.item.code end end

	split (separator: CHARACTER): LIST [STRING]
		do
			create {ARRAYED_LIST [STRING]} Result.make (0)
			Result.extend ("")
			across Current as c loop
				if c.item = separator then Result.extend ("") else Result.last.extend (c.item) end
			end
		end

	_lower: INTEGER = 1

	_upper: INTEGER do Result := count end

feature -- Comparison and search

	is_equal, same_string, same_string_general (other: STRING): BOOLEAN
		require
			other /= Void
		do
			Result := _order (Current, other) = 0
		end

	is_case_insensitive_equal (other: STRING): BOOLEAN
		require
			other /= Void
		do
			Result := as_lower.is_equal (other.as_lower)
		end

	is_less alias "<" (other: STRING): BOOLEAN require other /= Void do Result := _order (Current, other) < 0 end

	has (c: CHARACTER): BOOLEAN do Result := has_substring (c.out) end

	has_substring (other: STRING): BOOLEAN require other /= Void do Result := _find (Current, other) > 0 end

	starts_with (other: STRING): BOOLEAN require other /= Void do Result := head (other.count).is_equal (other) end

	ends_with (other: STRING): BOOLEAN require other /= Void do Result := tail (other.count).is_equal (other) end

	index_of (c: CHARACTER; start: INTEGER): INTEGER do Result := substring_index (c.out, start) end

	substring_index (other: STRING; start: INTEGER): INTEGER
		require
			other /= Void
			valid_start: 1 <= start and start <= count + 1
		do
			Result := _find (substring (start, count), other)
			if Result > 0 then Result := Result + start - 1 end
		end

	occurrences (c: CHARACTER): INTEGER
		do
			across Current as own loop Result := Result + (own.item = c).to_integer end
		end

feature -- Numbers

	is_integer, is_integer_32: BOOLEAN do Result := _is_within ("2147483648", "2147483647") end

	is_integer_64: BOOLEAN do Result := _is_within ("9223372036854775808", "9223372036854775807") end

	is_natural, is_natural_32: BOOLEAN do Result := _is_within ("0", "4294967295") end

	is_natural_64: BOOLEAN do Result := _is_within ("0", "18446744073709551615") end

	is_integer_8: BOOLEAN do Result := _is_within ("128", "127") end

	is_integer_16: BOOLEAN do Result := _is_within ("32768", "32767") end

	is_natural_8: BOOLEAN do Result := _is_within ("0", "255") end

	is_natural_16: BOOLEAN do Result := _is_within ("0", "65535") end

	to_integer_8: INTEGER_8 require is_integer: is_integer_8 do Result := _number.as_integer_8 end

	to_integer_16: INTEGER_16 require is_integer: is_integer_16 do Result := _number.as_integer_16 end

	to_natural_8: NATURAL_8 require is_natural: is_natural_8 do Result := _number.as_natural_8 end

	to_natural_16: NATURAL_16 require is_natural: is_natural_16 do Result := _number.as_natural_16 end

	to_integer, to_integer_32: INTEGER require is_integer: is_integer do Result := _number.as_integer_32 end

	to_integer_64: INTEGER_64 require is_integer: is_integer_64 do Result := _number end

	to_natural, to_natural_32: NATURAL require is_natural: is_natural do Result := _number.as_natural_32 end

	to_natural_64: NATURAL_64 require is_natural: is_natural_64 do Result := _number.as_natural_64 end

	_is_within (most_negative, most_positive: STRING): BOOLEAN
		local
			digits, limit: STRING
		do
			from digits := _digits until digits.count < 2 or else digits [1] /= '0' loop digits.remove_head (1) end
			limit := if has ('-') then most_negative else most_positive end
			Result := not digits.is_empty and across digits as c all c.item.is_digit end and
				(digits.count < limit.count or digits.count = limit.count and digits <= limit)
		end

	_number: INTEGER_64
		do
			across _digits as c loop Result := Result * 10 + c.item.code - ('0').code end
			if has ('-') then Result := - Result end
		end

	_digits: STRING
		do
			Result := string
			Result.adjust
			if Result.starts_with ("-") or Result.starts_with ("+") then Result.remove_head (1) end
		end

feature -- Change

	append, append_string_general (other: STRING)
		require
			other /= Void
		do
			_set_text (_join (Current, other))
		end

	append_string (other: detachable STRING) do if other /= Void then append (other) end end

	prepend (other: STRING) require other /= Void do _set_text (_join (other, Current)) end

	prepend_string (other: detachable STRING) do if other /= Void then prepend (other) end end

	extend, append_character (c: CHARACTER) do append (c.out) end

	precede, prepend_character (c: CHARACTER) do prepend (c.out) end

	append_integer, append_integer_32, append_integer_64, append_natural_32 (number: INTEGER_64) do append (number.out) end

	append_natural_64 (number: NATURAL_64) do append (number.out) end

	append_real (number: REAL_32) do append (number.out) end

	append_double (number: REAL_64) do append (number.out) end

	append_boolean (value: BOOLEAN) do append (value.out) end

	put (c: CHARACTER; i: INTEGER) require valid_index: valid_index (i) do _replace (c.out, i, i) end

	remove (i: INTEGER) require valid_index: valid_index (i) do _replace ("", i, i) end

	insert_string (other: STRING; i: INTEGER)
		require
			other /= Void
			valid_index: 1 <= i and i <= count + 1
		do
			_replace (other, i, i - 1)
		end

	keep_head (n: INTEGER) do _set_text (head (n)) end

	keep_tail (n: INTEGER) do _set_text (tail (n)) end

	remove_head (n: INTEGER) require n >= 0 do keep_tail ((count - n).max (0)) end

	remove_tail (n: INTEGER) require n >= 0 do keep_head ((count - n).max (0)) end

	to_lower do _set_text (as_lower) end

	to_upper do _set_text (as_upper) end

	left_adjust do from until is_empty or else not item (1).is_space loop remove (1) end end

	right_adjust do from until is_empty or else not item (count).is_space loop remove (count) end end

	adjust do left_adjust; right_adjust end

	replace_substring_all (original, new: STRING)
		require
			original /= Void and new /= Void
			not_empty: not original.is_empty
		local
			i: INTEGER
		do
			from i := substring_index (original, 1) until i = 0 loop
				_replace (new, i, i + original.count - 1)
				i := substring_index (original, i + new.count)
			end
		end

	prune_all (c: CHARACTER) do replace_substring_all (c.out, "") end

	_replace (other: STRING; first, last: INTEGER)
		do
			_set_text (substring (1, first - 1) + other + substring (last + 1, count))
		end

end
