-- `across' visits `_at (_lower)' to `_at (_upper)'.
deferred class _INDEXED [G]

feature

	_lower, _upper: INTEGER deferred end

	_at (i: INTEGER): G deferred end

	_cursor_index (i: INTEGER): INTEGER do Result := i - _lower + 1 end

end

deferred class ITERABLE [G] inherit _INDEXED [G] end

deferred class _CONTAINER [G]

inherit ITERABLE [G] redefine is_equal end

feature

	object_comparison: BOOLEAN

	compare_objects do object_comparison := True end

	compare_references do object_comparison := False end

	has (value: G): BOOLEAN do Result := across Current as c some _same (c.item, value) end end

	occurrences (value: G): INTEGER
		do
			across Current as c loop Result := Result + _same (c.item, value).to_integer end
		end

	do_all (action: PROCEDURE [TUPLE [G]]) do across Current as c loop action.call ([c.item]) end end

	do_if (action: PROCEDURE [TUPLE [G]]; test: FUNCTION [TUPLE [G], BOOLEAN])
		do
			across Current as c loop
				if test.item ([c.item]) then action.call ([c.item]) end
			end
		end

	for_all (test: FUNCTION [TUPLE [G], BOOLEAN]): BOOLEAN
		do
			Result := across Current as c all test.item ([c.item]) end
		end

	there_exists (test: FUNCTION [TUPLE [G], BOOLEAN]): BOOLEAN
		do
			Result := across Current as c some test.item ([c.item]) end
		end

	is_equal (other: like Current): BOOLEAN
		do
			Result := _lower = other._lower and _upper = other._upper and object_comparison = other.object_comparison and
				across _lower |..| _upper as i all _same (_at (i), other._at (i)) end
		end

	_same (a, b: G): BOOLEAN do Result := a = b or else (object_comparison and then a ~ b) end

end

class INTEGER_INTERVAL

inherit _CONTAINER [INTEGER] redefine has end

create make

feature

	lower, upper: INTEGER

	make (low, high: INTEGER) do lower := low; upper := high end

	count: INTEGER do Result := (upper - lower + 1).max (0) end

	has (value: INTEGER): BOOLEAN do Result := lower <= value and value <= upper end

	_lower: INTEGER do Result := lower end

	_upper: INTEGER do Result := upper end

	_at (i: INTEGER): INTEGER do Result := i end

end

class ARRAY [G]

inherit _CONTAINER [G]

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

	item alias "[]", at alias "@" (i: INTEGER): G assign put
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

	force (value: G; i: INTEGER)
		local
			default_value: G
		do
			if is_empty then
				make_filled (value, i, i)
			else
				conservative_resize_with_default (default_value, i, i)
				put (value, i)
			end
		end

	conservative_resize_with_default (value: G; low, high: INTEGER)
		do
			from until lower <= low loop lower := lower - 1; _set_element (value, lower) end
			from until upper >= high loop upper := upper + 1; _set_element (value, upper) end
		end

	fill_with (value: G) do make_filled (value, lower, upper) end

	_make_manifest (size: INTEGER) do lower := 1; upper := size end

	_lower: INTEGER do Result := lower end

	_upper: INTEGER do Result := upper end

	_at (i: INTEGER): G do Result := item (i) end

end

-- What lists and queues share: elements numbered from 1.
deferred class _SEQUENCE [G]

inherit _CONTAINER [G]

feature

	count: INTEGER

	is_empty: BOOLEAN do Result := count = 0 end

	_insert (value: G; i: INTEGER)
		local
			k: INTEGER
		do
			from k := count until k < i loop _set_element (_element (k), k + 1); k := k - 1 end
			_set_element (value, i)
			count := count + 1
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

	append (other: ITERABLE [G])
		local
			i, high: INTEGER
		do
			from i := other._lower; high := other._upper until i > high loop extend (other._at (i)); i := i + 1 end
		end

	put_front (value: G)
		do
			_insert (value, 1)
			if index > 0 then index := index + 1 end
		end

	put_left (value: G) require not_before: index > 0 do _insert (value, index); index := index + 1 end

	put_right (value: G) require not_after: index <= count do _insert (value, index + 1) end

	replace (value: G) do put_i_th (value, index) end

	valid_index (i: INTEGER): BOOLEAN do Result := 1 <= i and i <= count end

	first: G require not_empty: count > 0 do Result := _element (1) end

	last: G require not_empty: count > 0 do Result := _element (count) end

	i_th alias "[]", at alias "@" (i: INTEGER): G assign put_i_th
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

	back require not_before: index > 0 do index := index - 1 end

	go_i_th (i: INTEGER) require valid_cursor_index: 0 <= i and i <= count + 1 do index := i end

	search (value: G) do from index := index.max (1) until after or else _same (item, value) loop forth end end

	prune (value: G) do search (value); if not after then remove end end

	prune_all (value: G) do from start until after loop prune (value) end end

	before: BOOLEAN do Result := index = 0 end

	isfirst: BOOLEAN do Result := count > 0 and index = 1 end

	islast: BOOLEAN do Result := count > 0 and index = count end

	after: BOOLEAN do Result := index > count end

	off, exhausted: BOOLEAN do Result := index < 1 or index > count end

	item: G require not_off: 1 <= index and index <= count do Result := _element (index) end

	remove require not_off: 1 <= index and index <= count do _remove (index) end

	wipe_out do _clear; index := 0 end

end

class LINKED_LIST [G]

inherit LIST [G]

create make

feature

	make do end

end

class TWO_WAY_LIST [G] inherit LINKED_LIST [G] create make end

class ARRAYED_LIST [G]

inherit LIST [G]

create make, make_filled, make_from_array

feature

	make_filled (n: INTEGER)
		local
			default_value: G
		do
			across 1 |..| n as i loop extend (default_value) end
		end

	make_from_array (values: ARRAY [G]) do append (values) end

	make (capacity: INTEGER) require valid_capacity: capacity >= 0 do end

end

deferred class DISPENSER [G]

inherit _SEQUENCE [G]

feature

	put, extend, force (value: G) deferred end

	item: G require not_empty: count > 0 do Result := _element (1) end

	remove require not_empty: count > 0 do _remove (1) end

	wipe_out do _clear end

end

deferred class QUEUE [G]

inherit DISPENSER [G]

feature

	put, extend, force (value: G) do _append (value) end

end

deferred class STACK [G]

inherit DISPENSER [G]

feature

	put, extend, force (value: G) do _insert (value, 1) end

end

class LINKED_STACK [G] inherit STACK [G] create make feature make do end end

class ARRAYED_STACK [G] inherit STACK [G] create make feature make (capacity: INTEGER) do end end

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

-- Its entries stay in the order of insertion.
class HASH_TABLE [G, K]

inherit _SEQUENCE [G] rename has as has_item redefine copy, is_equal end

create make, make_equal

feature

	make (capacity: INTEGER) do create _keys.make; _keys.compare_objects end

	make_equal (capacity: INTEGER) do make (capacity); compare_objects end

	has (key: K): BOOLEAN do Result := _keys.has (key) end

	item alias "[]", at alias "@" (key: K): detachable G assign force
		do
			if has (key) then Result := _element (_position (key)) end
		end

	put (value: G; key: K) do if not has (key) then extend (value, key) end end

	extend (value: G; key: K) require not_present: not has (key) do _keys.extend (key); _append (value) end

	force (value: G; key: K) do put (value, key); replace (value, key) end

	replace (value: G; key: K) do if has (key) then _set_element (value, _position (key)) end end

	remove (key: K)
		do
			if has (key) then
				_remove (_position (key))
				_keys._remove (_position (key))
			end
		end

	wipe_out do _clear; _keys.wipe_out end

	start do _keys.start end

	forth do _keys.forth end

	after, off: BOOLEAN do Result := _keys.off end

	key_for_iteration: K do Result := _keys.item end

	item_for_iteration: G do Result := _at (_keys.index) end

	copy (other: like Current) do standard_copy (other); _keys := _keys.twin end

	is_equal (other: like Current): BOOLEAN
		do
			Result := count = other.count and
				across Current as c all other.has (c.key) and then _same (c.item, other [c.key]) end
		end

	_keys: LINKED_LIST [K]

	_key (i: INTEGER): K do Result := _keys [i] end

	_position (key: K): INTEGER do from Result := 1 until _keys [Result] ~ key loop Result := Result + 1 end end

end
