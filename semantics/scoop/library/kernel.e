-- Names that start with an underscore are the library's own, and no program can spell them.

class ANY

feature

	default_create do end

	do_nothing do end

	default_rescue do end

	default: detachable like Current do end

	default_pointer: POINTER do end

	as_attached: like Current do Result := Current end

	generating_type: TYPE do Result := _own_type end

	generator, out: STRING do Result := _class_name end

	print (value: detachable ANY) do _print (_text_of (value)) end

	io: STD_FILES do create Result end

	is_equal, standard_is_equal (other: like Current): BOOLEAN
		require
			other /= Void
		do
			Result := _differences (Current, other) = 0 or else _identical_attributes (other)
		end

	equal (a, b: detachable ANY): BOOLEAN do Result := _equal (a, b) end

	standard_equal (a, b: detachable ANY): BOOLEAN
		do
			Result := a = b or else (_same_class (a, b) and then a.standard_is_equal (b))
		end

	same_type (other: ANY): BOOLEAN require other /= Void do Result := _same_class (Current, other) end

	copy, standard_copy (other: like Current)
		require
			same_type: _same_class (Current, other)
		do
			_copy (Current, other)
			_detach_cells (Current)
		end

	twin: like Current
		do
			Result := _new
			_copy (Result, Current)
			_detach_cells (Result)
			Result.copy (Current)
		end

	standard_twin: like Current do Result := _new; Result.standard_copy (Current) end

feature -- The rest of EiffelBase's ANY

	conforms_to, is_deep_equal (other: ANY): BOOLEAN external "unsupported" end

	deep_equal (a, b: ANY): BOOLEAN external "unsupported" end

	deep_twin: like Current external "unsupported" end

	deep_copy (other: like Current) external "unsupported" end

	clone, standard_clone, deep_clone (other: ANY): like other external "unsupported" end

	tagged_out: STRING external "unsupported" end

feature -- Each of these is one instruction, and so one rule of `scoop.library' or of an extension.

	_element (index: INTEGER): ANY external "ReadElement" end

	_set_element (operand: ANY; index: INTEGER) external "WriteElement" end

	_add_element (operand: ANY; index: INTEGER) external "AddElement" end

	_remove_element (index: INTEGER) external "RemoveElement" end

	_bit_and (left, right: INTEGER_64): INTEGER_64 external "BitAnd" end

	_numeral (operand: ANY): STRING external "Numeral" end

	_join (left, right: STRING): STRING external "Join" end

	_slice (operand: STRING; first, last: INTEGER): STRING external "Slice" end

	_length (operand: STRING): INTEGER external "Length" end

	_find (left, right: STRING): INTEGER external "Find" end

	_order (left, right: STRING): INTEGER external "Order" end

	_set_text (operand: STRING) external "WriteText" end

	_print (operand: STRING) external "Print" end

	_new: like Current external "New" end

	_same_class (left, right: ANY): BOOLEAN external "SameClass" end

	_differences (left, right: ANY): INTEGER external "Differences" end

	_copy (left, right: ANY) external "Copy" end

	_detach_cells (operand: ANY) external "DetachCells" end

	_is_expanded (operand: ANY): BOOLEAN external "IsExpanded" end

	_exception_code: INTEGER external "ExceptionCode" end

feature -- These are known before the program runs.

	_class_name: STRING external "class_name" end

	_alphabet: STRING external "alphabet" end

	_own_type: TYPE external "own_type" end

	_identical_attributes (other: like Current): BOOLEAN external "identical_attributes" end

	_assume (phrase: STRING) external "assumption" end

	_stop (unsupported_construct: STRING) external "lack" end

	_fail (error: STRING; code: INTEGER; text: STRING) external "failure" end

feature -- Exceptions

	_last_raised: CELL [EXCEPTION] once create Result.put (Void) end

	_raise_again (code: INTEGER): BOOLEAN
			-- For a once routine whose body has failed.
		do
			inspect code
			when 1 then _fail ("void_call", 1, "a once routine has failed before, on a void target")
			when 3, 5 then _fail ("precondition", 3, "a once routine has failed before, on a precondition")
			when 4 then _fail ("postcondition", 4, "a once routine has failed before, on a postcondition")
			when 6 then _fail ("invariant", 6, "a once routine has failed before, on an invariant")
			when 7, 9 .. 11 then _fail ("check", 7, "a once routine has failed before, on a check")
			when 21 then _fail ("exception", 21, "a once routine has failed before, on a file")
			else _fail ("exception", 24, "a once routine has failed before, with an exception")
			end
		end

feature -- A NATURAL_64 from 2^63 on is held as a negative number.

	_unsigned_less (a, b: INTEGER_64): BOOLEAN do Result := if (a < 0) = (b < 0) then a < b else b < 0 end end

	_unsigned_quotient (a, b: INTEGER_64): INTEGER_64
		do
			if b > 0 then
				Result := if a >= 0 then a // b else ((a - {INTEGER_64}.min_value) // 2 + 0x4000000000000000) // b * 2 end
			end
			if not _unsigned_less (a - Result * b, b) then Result := Result + 1 end
		end

	_unsigned_remainder (a, b: INTEGER_64): INTEGER_64 do Result := a - _unsigned_quotient (a, b) * b end

	_unsigned_real (a: INTEGER_64): REAL_64
			-- Both halves are exact, so only their sum is rounded.
		do
			Result := _unsigned_quotient (a, 4294967296) * 4294967296.0 + a.as_natural_32
		end

feature -- For values of type ANY, which may be basic or void.

	_equal (a, b: ANY): BOOLEAN do Result := a = b or else (_same_class (a, b) and then a.is_equal (b)) end

	_identical (a, b: ANY): BOOLEAN
			-- What `=' means where an expanded object may stand. Here alone it compares references.
		do
			Result := a = b or else (_is_expanded (a) and then _same_class (a, b) and then a.is_equal (b))
		end

	_text_of (value: ANY): STRING
		do
			if attached {BOOLEAN} value as boolean then
				Result := boolean.out
			elseif attached {CHARACTER} value as character then
				Result := character.out
			elseif attached {REAL_64} value as number then
				Result := number.out
			elseif value /= Void then
				Result := value.out
			end
			if Result = Void then
				Result := ""
			end
		end

	_basic_out (value: ANY): STRING do Result := _text_of (value) end

	_basic_is_equal (other, value: ANY): BOOLEAN do Result := value = other end

	_basic_twin (value: ANY): ANY do Result := value end

end

-- The type of `Void' in a manifest tuple.
deferred class NONE end

deferred class COMPARABLE

inherit ANY redefine is_equal end

feature

	is_less alias "<" (other: like Current): BOOLEAN deferred end

	is_less_equal alias "<=" (other: like Current): BOOLEAN do Result := not (other < Current) end

	is_greater alias ">" (other: like Current): BOOLEAN do Result := other < Current end

	is_greater_equal alias ">=" (other: like Current): BOOLEAN do Result := not (Current < other) end

	is_equal (other: like Current): BOOLEAN do Result := not (Current < other) and not (other < Current) end

	three_way_comparison (other: like Current): INTEGER
		do
			if Current < other then Result := -1 elseif other < Current then Result := 1 end
		end

	min (other: like Current): like Current do Result := if other < Current then other else Current end end

	max (other: like Current): like Current do Result := if Current < other then other else Current end end

end

deferred class HASHABLE

feature

	hash_code: INTEGER deferred end

end

deferred class DISPOSABLE

feature

	dispose deferred end

end

class CELL [G]

create put

feature

	item: G

	put, replace (value: G) do item := value end

end

deferred class REPEATABLE

feature

	after: BOOLEAN deferred end

	forth deferred end

	act require not after do end

	repeat do from until after loop act; forth end end

end
