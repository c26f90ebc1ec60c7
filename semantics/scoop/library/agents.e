-- It takes any number of generic parameters.
class TUPLE

feature

	count: INTEGER do Result := _generic_count end

	item alias "[]" (i: INTEGER): detachable separate ANY assign put
		require
			valid_index: 1 <= i and i <= _generic_count
		do
			Result := _element (i)
		end

	put (value: ANY; i: INTEGER)
		require
			valid_index: 1 <= i and i <= _generic_count
		do
			_set_element (value, i)
		end

	boolean_item (i: INTEGER): BOOLEAN require attached {BOOLEAN} item (i) do Result := _element (i) end

	character_item, character_8_item (i: INTEGER): CHARACTER require attached {CHARACTER} item (i) do Result := _element (i) end

	integer_item, integer_32_item (i: INTEGER): INTEGER require attached {INTEGER} item (i) do Result := _element (i) end

	integer_64_item (i: INTEGER): INTEGER_64 require attached {INTEGER_64} item (i) do Result := _element (i) end

	real_64_item, double_item (i: INTEGER): REAL_64 require attached {REAL_64} item (i) do Result := _element (i) end

	_generic_count: INTEGER external "generic_count" end

end

-- Each `agent' expression has its own copy of one of the heirs, whose `_invoke' applies the feature.
-- Where the one formal is named `_operands', a call may leave out the brackets of the tuple.
deferred class ROUTINE [OPEN]

feature

	operands: detachable OPEN

	set_operands (_operands: OPEN) do operands := _operands end

	call (_operands: separate OPEN) deferred end

	apply do call (operands) end

	_invoke (open: ANY): ANY do end

end

class PROCEDURE [OPEN]

inherit ROUTINE [OPEN]

create

feature

	call alias "()" (_operands: separate OPEN)
		local
			nothing: ANY
		do
			nothing := _invoke (_operands)
		end

end

class FUNCTION [OPEN, R]

inherit ROUTINE [OPEN]

create

feature

	last_result: R

	call (_operands: separate OPEN) do last_result := _invoke (_operands) end

	item alias "()" (_operands: separate OPEN): R do Result := _invoke (_operands) end

end

class PREDICATE [OPEN] inherit FUNCTION [OPEN, BOOLEAN] create end
