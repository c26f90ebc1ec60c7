deferred class ITERABLE [G]

feature

	new_cursor: ITERATION_CURSOR [G] deferred end

end

deferred class ITERATION_CURSOR [G]

feature

	item: G require not after deferred end

	after: BOOLEAN deferred end

	forth require not after deferred end

end

-- `across' visits `_at (_lower)' to `_at (_upper)', and needs no cursor object for that.
deferred class _INDEXED [G]

inherit ITERABLE [G]

feature

	new_cursor: ITERATION_CURSOR [G] do create {_CURSOR [G]} Result.make (Current) end

	_is_first (i: INTEGER): BOOLEAN do Result := i = _lower end

	_is_last (i: INTEGER): BOOLEAN do Result := i = _upper end

	_lower, _upper: INTEGER deferred end

	_at (i: INTEGER): G deferred end

	_cursor_index (i: INTEGER): INTEGER do Result := i - _lower + 1 end

end

class _CURSOR [G]

inherit ITERATION_CURSOR [G]

create make

feature

	target: _INDEXED [G]

	index: INTEGER

	make (structure: _INDEXED [G]) do target := structure; index := target._lower end

	item: G do Result := target._at (index) end

	after: BOOLEAN do Result := index > target._upper end

	forth do index := index + 1 end

end

deferred class _CONTAINER [G]

inherit _INDEXED [G] redefine is_equal end

feature

	object_comparison: BOOLEAN

	compare_objects do object_comparison := True end

	compare_references do object_comparison := False end

	has (value: G): BOOLEAN do Result := across Current as c some _same (c.item, value) end end

	occurrences (value: G): INTEGER
		do
			across Current as c loop Result := Result + _same (c.item, value).to_integer end
		end

	do_all (action: PROCEDURE [TUPLE [G]])
		require
			action /= Void
		do
			across Current as c loop action.call ([c.item]) end
		end

	do_if (action: PROCEDURE [TUPLE [G]]; test: FUNCTION [TUPLE [G], BOOLEAN])
		require
			action /= Void and test /= Void
		do
			across Current as c loop
				if test.item ([c.item]) then action.call ([c.item]) end
			end
		end

	for_all (test: FUNCTION [TUPLE [G], BOOLEAN]): BOOLEAN
		require
			test /= Void
		do
			Result := across Current as c all test.item ([c.item]) end
		end

	there_exists (test: FUNCTION [TUPLE [G], BOOLEAN]): BOOLEAN
		require
			test /= Void
		do
			Result := across Current as c some test.item ([c.item]) end
		end

	is_equal (other: like Current): BOOLEAN
		do
			Result := _lower = other._lower and _upper = other._upper and object_comparison = other.object_comparison and
				across _lower |..| _upper as i all _same (_at (i), other._at (i)) end
		end

	_put_at (value: G; i: INTEGER) do _set_element (value, i) end

	_same (a, b: G): BOOLEAN do Result := a = b or else (object_comparison and then a ~ b) end

end

class INTEGER_INTERVAL

inherit _CONTAINER [INTEGER] redefine has end

create make

feature

	lower, upper: INTEGER

	make (low, high: INTEGER) do if low <= high then lower := low; upper := high else lower := 1; upper := 0 end end

	count: INTEGER do Result := (upper - lower + 1).max (0) end

	has (value: INTEGER): BOOLEAN do Result := lower <= value and value <= upper end

	_lower: INTEGER do Result := lower end

	_upper: INTEGER do Result := upper end

	_at (i: INTEGER): INTEGER do Result := i end

end

class ARRAY [G]

inherit _CONTAINER [G] redefine standard_is_equal end

create make_filled, make_empty, make

convert to_special: {SPECIAL [G]}

feature

	to_special: SPECIAL [G] external "unsupported" end

	lower, upper: INTEGER

	make_empty do lower := 1; _has_elements := True end

	make (low, high: INTEGER)
		local
			default_value: G
		do
			make_filled (default_value, low, high)
		end

	make_filled (value: G; low, high: INTEGER)
		require
			valid_bounds: low <= high + 1
		do
			lower := low
			upper := high
			if _has_elements then
				across low |..| high as i loop _set_element (value, i) end
			elseif high - low < 1000 or else value /= _item (low) then
					-- A large array leaves out its default values, which would slow down every step.
				across low |..| high as i loop _add_element (value, i) end
			end
			_has_elements := True
		end

	_has_elements: BOOLEAN
			-- False only before the creation procedure, which then need not search for elements to replace.

	count, capacity: INTEGER do Result := upper - lower + 1 end

	is_empty: BOOLEAN do Result := upper < lower end

	valid_index (i: INTEGER): BOOLEAN do Result := lower <= i and i <= upper end

	item alias "[]", at alias "@" (i: INTEGER): G assign put
		require
			valid_index: lower <= i and i <= upper
		do
			Result := _item (i)
		end

	_item (index: INTEGER): G external "ReadElement" end

	standard_is_equal (other: like Current): BOOLEAN do Result := is_equal (other) end

	put (value: G; i: INTEGER)
		require
			valid_index: lower <= i and i <= upper
		do
			_set_element (value, i)
		end

	force (value: G; i: INTEGER)
		local
			default_value: G
		do
			_grow (default_value, i, i)
			put (value, i)
		end

	conservative_resize_with_default (value: G; low, high: INTEGER)
		require
			good_indices: low <= high
		do
			if is_empty then make_filled (value, low, high) else _grow (value, low, high) end
		end

	grow (size: INTEGER)
		local
			default_value: G
		do
			_grow (default_value, lower, lower + size - 1)
		end

	_grow (value: G; low, high: INTEGER)
		do
			from until lower <= low loop lower := lower - 1; _set_element (value, lower) end
			from until upper >= high loop upper := upper + 1; _set_element (value, upper) end
		end

	subarray (low, high: INTEGER): ARRAY [G]
		require
			valid_bounds: lower <= low and high <= upper and low <= high + 1
		do
			create Result.make (low, high)
			across low |..| high as i loop Result.put (item (i), i) end
		end

	clear_all do make (lower, upper) end

	fill_with (value: G) do make_filled (value, lower, upper) end

	_make_manifest (size: INTEGER) do lower := 1; upper := size; _has_elements := True end

	_lower: INTEGER do Result := lower end

	_upper: INTEGER do Result := upper end

	_at (i: INTEGER): G do Result := item (i) end

end

class ARRAY2 [G]

inherit ARRAY [G]
	rename make as array_make, make_filled as array_make_filled, item as array_item, put as array_put, force as array_force
	end

create make, make_filled

feature

	height, width: INTEGER

	make (rows, columns: INTEGER)
		local
			default_value: G
		do
			make_filled (default_value, rows, columns)
		end

	make_filled (value: G; rows, columns: INTEGER)
		require
			valid_size: rows >= 0 and columns >= 0 and (rows = 0) = (columns = 0)
		do
			height := rows
			width := columns
			array_make_filled (value, 1, rows * columns)
		end

	item alias "[]" (row, column: INTEGER): G assign put do Result := array_item (_position (row, column)) end

	put (value: G; row, column: INTEGER) do array_put (value, _position (row, column)) end

	initialize (value: G) do fill_with (value) end

	_position (row, column: INTEGER): INTEGER
		require
			valid_index: 1 <= row and row <= height and 1 <= column and column <= width
		do
			Result := (row - 1) * width + column
		end

end

class SPECIAL [G]

inherit ARRAY [G]
	rename make_filled as _fill, make_empty as _make_empty, capacity as _count, force as _force, fill_with as _fill_all end

create make_filled, make_empty

feature

	capacity: INTEGER

	make_empty (n: INTEGER) require valid_size: n >= 0 do capacity := n; upper := -1; _has_elements := True end

	make_filled (value: G; n: INTEGER) require valid_size: n >= 0 do capacity := n; _fill (value, 0, n - 1) end

	extend (value: G) require not_full: count < capacity do upper := upper + 1; put (value, upper) end

end
