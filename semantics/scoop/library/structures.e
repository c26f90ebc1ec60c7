-- `across' visits `_at (_lower)' to `_at (_upper)'.

class ARRAY [G]

create make_filled, make_empty, make

feature

	lower, upper: INTEGER

	make_empty do lower := 1 end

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
			across low |..| high as i loop _set_element (value, i) end
		end

	count, capacity: INTEGER do Result := upper - lower + 1 end

	is_empty: BOOLEAN do Result := upper < lower end

	valid_index (i: INTEGER): BOOLEAN do Result := lower <= i and i <= upper end

	item alias "[]" (i: INTEGER): G assign put
		require
			valid_index: lower <= i and i <= upper
		do
			Result := _element (i)
		end

	put (value: G; i: INTEGER)
		require
			valid_index: lower <= i and i <= upper
		do
			_set_element (value, i)
		end

	has (value: G): BOOLEAN
		do
			across lower |..| upper as i until Result loop Result := _element (i) = value end
		end

	do_all (action: PROCEDURE [G])
		do
			across lower |..| upper as i loop action.call (_element (i)) end
		end

	_make_manifest (size: INTEGER) do lower := 1; upper := size end

	_lower: INTEGER do Result := lower end

	_upper: INTEGER do Result := upper end

	_at (i: INTEGER): G do Result := item (i) end

end

-- What lists and queues share: elements numbered from 1.
deferred class _SEQUENCE [G]

feature

	count: INTEGER

	is_empty: BOOLEAN do Result := count = 0 end

	has (value: G): BOOLEAN
		do
			across 1 |..| count as i until Result loop Result := _element (i) = value end
		end

	_append (value: G)
		do
			count := count + 1
			_set_element (value, count)
		end

	_remove (i: INTEGER)
		do
			_remove_element (i)
			count := count - 1
		end

	_clear do from until count = 0 loop _remove (count) end end

	_lower: INTEGER = 1

	_upper: INTEGER do Result := count end

	_at (i: INTEGER): G
		require
			valid_index: 1 <= i and i <= count
		do
			Result := _element (i)
		end

end

deferred class LIST [G]

inherit _SEQUENCE [G]

feature

	index: INTEGER
			-- The cursor; 0 is before the first element.

	extend, force (value: G) do _append (value) end

	first: G require not_empty: count > 0 do Result := _element (1) end

	last: G require not_empty: count > 0 do Result := _element (count) end

	i_th alias "[]" (i: INTEGER): G assign put_i_th
		require
			valid_index: 1 <= i and i <= count
		do
			Result := _element (i)
		end

	put_i_th (value: G; i: INTEGER)
		require
			valid_index: 1 <= i and i <= count
		do
			_set_element (value, i)
		end

	start do index := 1 end

	finish do index := count end

	forth require not_after: index <= count do index := index + 1 end

	after: BOOLEAN do Result := index > count end

	off: BOOLEAN do Result := index < 1 or index > count end

	item: G require not_off: 1 <= index and index <= count do Result := _element (index) end

	remove require not_off: 1 <= index and index <= count do _remove (index) end

	wipe_out do _clear; index := 0 end

	do_all (action: PROCEDURE [G])
		local
			i: INTEGER
		do
			from i := 1 until i > count loop
				action.call (_element (i))
				i := i + 1
			end
		end

end

class LINKED_LIST [G]

inherit LIST [G]

create make

feature

	make do end

end

class ARRAYED_LIST [G]

inherit LIST [G]

create make

feature

	make (capacity: INTEGER) require valid_capacity: capacity >= 0 do end

end

deferred class QUEUE [G]

inherit _SEQUENCE [G]

feature

	put, extend, force (value: G) do _append (value) end

	item: G require not_empty: count > 0 do Result := _element (1) end

	remove require not_empty: count > 0 do _remove (1) end

	wipe_out do _clear end

end

class LINKED_QUEUE [G]

inherit QUEUE [G]

create make

feature

	make do end

end

class ARRAYED_QUEUE [G]

inherit QUEUE [G]

create make

feature

	make (capacity: INTEGER) require valid_capacity: capacity >= 0 do end

end
