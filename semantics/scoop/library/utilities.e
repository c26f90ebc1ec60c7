class MATH_CONST

feature

	pi: REAL_64 = 3.141592653589793

	euler: REAL_64 = 2.718281828459045

	sqrt2: REAL_64 = 1.4142135623730951

end

class DOUBLE_MATH

inherit MATH_CONST

feature

	dabs (v: REAL_64): REAL_64 do Result := v.abs ensure class end

	sqrt (v: REAL_64): REAL_64
			-- Newton's method, on a number from 1 to 4.
		require
			v >= 0.0
		local
			x, scale, high, low: REAL_64
		do
			if v > 0.0 then
				from x := v; scale := 1 until x < 4 loop x := x / 4; scale := scale * 2 end
				from until x >= 1 loop x := x * 4; scale := scale / 2 end
				Result := 1.5
				across 1 |..| 5 as i loop Result := (Result + x / Result) / 2 end
					-- The last step decides the last bit. Its square is exact, as each half has only 26 bits.
				high := Result * 134_217_729.0
				high := high - (high - Result)
				low := Result - high
				Result := scale * (Result + (x - high * high - 2 * high * low - low * low) / (2 * Result))
			end
		ensure
			class
		end

end

deferred class PART_COMPARATOR [G]

feature

	less_than (u, v: G): BOOLEAN deferred end

	greater_than (u, v: G): BOOLEAN do Result := less_than (v, u) end

end

deferred class COMPARATOR [G]

inherit PART_COMPARATOR [G]

feature

	order_equal (u, v: G): BOOLEAN do Result := not less_than (u, v) and not less_than (v, u) end

	less_equal (u, v: G): BOOLEAN do Result := not less_than (v, u) end

	greater_equal (u, v: G): BOOLEAN do Result := not less_than (u, v) end

end

class COMPARABLE_COMPARATOR [G -> COMPARABLE]

inherit COMPARATOR [G]

feature

	less_than (u, v: G): BOOLEAN do Result := u < v end

end

deferred class SORTER [G]

feature

	make (order: PART_COMPARATOR [G]) require order /= Void do comparator := order end

	comparator: PART_COMPARATOR [G]

	sorted (items: _CONTAINER [G]): BOOLEAN
		do
			Result := across (items._lower + 1) |..| items._upper as i all
				not comparator.less_than (items._at (i), items._at (i - 1))
			end
		end

	sort (items: _CONTAINER [G])
		require
			items /= Void
		local
			k: INTEGER
			item: G
		do
			_assume ("a sorter keeps the order of elements of which neither is less")
			across (items._lower + 1) |..| items._upper as i loop
				item := items._at (i)
				from k := i until k = items._lower or else not comparator.less_than (item, items._at (k - 1)) loop
					items._put_at (items._at (k - 1), k)
					k := k - 1
				end
				items._put_at (item, k)
			end
		end

end

class QUICK_SORTER [G] inherit SORTER [G] create make end

class BUBBLE_SORTER [G] inherit SORTER [G] create make end
