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
			_make_room
			from k := count until k < i loop _set_element (_element (k), k + 1); k := k - 1 end
			_set_element (value, i)
			count := count + 1
		end

	_append (value: G)
		do
			_make_room
			count := count + 1
			_add_element (value, count)
		end

	_make_room do end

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

	append (other: _INDEXED [G])
		require
			other /= Void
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

	replace, put (value: G) do put_i_th (value, index) end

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

	index_of (value: G; occurrence: INTEGER): INTEGER
		require
			positive_occurrences: occurrence > 0
		local
			seen: INTEGER
		do
			across Current as c until Result > 0 loop
				seen := seen + _same (c.item, value).to_integer
				if seen = occurrence then Result := c.cursor_index end
			end
		end

	move (offset: INTEGER) do index := (index + offset).max (0).min (count + 1) end

	swap (i: INTEGER)
		local
			other: G
		do
			other := i_th (i)
			put_i_th (item, i)
			replace (other)
		end

	remove_i_th (i: INTEGER)
		require
			valid_index: valid_index (i)
		do
			_remove (i)
			if index > i then index := index - 1 end
		end

	remove_left require left_exists: index > 1 do remove_i_th (index - 1) end

	remove_right require right_exists: index < count do remove_i_th (index + 1) end

	prune (value: G) do search (value); if not off then remove end end

	prune_all (value: G) do from start until after loop prune (value) end end

	before: BOOLEAN do Result := index = 0 end

	isfirst: BOOLEAN do Result := count > 0 and index = 1 end

	islast: BOOLEAN do Result := count > 0 and index = count end

	after: BOOLEAN do Result := index > count end

	off, exhausted: BOOLEAN do Result := index < 1 or index > count end

	readable, writable: BOOLEAN do Result := not off end

	item, item_for_iteration: G require not_off: 1 <= index and index <= count do Result := _element (index) end

	remove require not_off: 1 <= index and index <= count do _remove (index) end

	wipe_out do _clear; index := 0 end

end

class LINKED_LIST [G]

inherit LIST [G] redefine _append, search end

create make

feature

	make do end

	search (value: G) do if count > 0 then Precursor (value) end end

	_append (value: G)
		do
			_keep_after
			count := count + 1
			_add_element (value, count)
		end

	_keep_after
			-- A cursor that is after the last element stays so when one is added.
		do
			if index > count then index := index + 1 end
		end

end

class TWO_WAY_LIST [G] inherit LINKED_LIST [G] create make end

class ARRAYED_LIST [G]

inherit LIST [G] redefine _make_room, put_front end

create make, make_filled, make_from_array

feature

	make_filled (n: INTEGER)
		local
			default_value: G
		do
			make (n)
			across 1 |..| n as i loop extend (default_value) end
		end

	make_from_array (values: ARRAY [G]) require values /= Void do make (values.count); append (values) end

	put_front (value: G) do _insert (value, 1); index := index + 1 end

	make (n: INTEGER) require valid_capacity: n >= 0 do capacity := n end

	capacity: INTEGER

	full: BOOLEAN do Result := count = capacity end

	grow (n: INTEGER) do capacity := capacity.max (n) end

	resize (n: INTEGER) require new_capacity_large_enough: n >= capacity do capacity := n end

	trim do capacity := count end

	_make_room do if count = capacity then capacity := count + 1 + (capacity // 2).max (5) end end

end

deferred class SET [G]

inherit LIST [G] redefine put, extend, force, prune end

feature

	put, extend, force (value: G) do if not has (value) then _append (value) end end

	prune (value: G) do start; Precursor (value) end

end

class LINKED_SET [G]

inherit
	SET [G] undefine _append, search end
	LINKED_LIST [G] undefine put, extend, force, prune end

create make

end

class ARRAYED_SET [G]

inherit
	SET [G] undefine _make_room, put_front end
	ARRAYED_LIST [G] undefine put, extend, force, prune end

create make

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

-- `across' starts at its bottom.
class ARRAYED_STACK [G] inherit STACK [G] redefine _at end create make feature
	make (capacity: INTEGER) require valid_capacity: capacity >= 0 do end
	_at (i: INTEGER): G do Result := Precursor (count + 1 - i) end
end

class LINKED_QUEUE [G]

inherit QUEUE [G]

create make

feature

	make do end

end

class ARRAYED_QUEUE [G]

inherit QUEUE [G] redefine _make_room end

create make

feature

	make (n: INTEGER) require valid_capacity: n >= 0 do capacity := n end

	capacity: INTEGER

	full: BOOLEAN do Result := count = capacity end

	_make_room do if full then capacity := capacity + (capacity // 2).max (5) end end

end

class BOUNDED_QUEUE [G] inherit ARRAYED_QUEUE [G] redefine _make_room end create make feature
	extendible: BOOLEAN do Result := not full end
	_make_room do _demand_room end
	_demand_room require extendible: not full do end
end

class _KEYS [K] inherit LIST [K] end

-- Its entries stay in the order of insertion.
class HASH_TABLE [G, K]

inherit _SEQUENCE [G] rename has as has_item redefine copy, is_equal end

create make, make_equal

feature

	make (capacity: INTEGER) require valid_capacity: capacity >= 0 do create _keys; _keys.compare_objects; start end

	make_equal (capacity: INTEGER) do make (capacity); compare_objects end

	has, has_key (key: K): BOOLEAN do Result := _keys.has (key) end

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
				_keys.remove_i_th (_position (key))
			end
		end

	wipe_out do _clear; _keys.wipe_out; start end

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

	_keys: _KEYS [K]

	_key (i: INTEGER): K do Result := _keys [i] end

	_position (key: K): INTEGER do from Result := 1 until _keys [Result] ~ key loop Result := Result + 1 end end

end

class STRING_TABLE [G] inherit HASH_TABLE [G, STRING] create make, make_equal end
