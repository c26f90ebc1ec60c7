-- Names that start with an underscore are the library's own, and no program can spell them.

class ANY

feature

	default_create do end

	do_nothing do end

	out: STRING do create Result.make_empty end

	print (text: detachable ANY) do end

	io: STD_FILES do create Result end

feature -- The elements of an array, list or queue. Each of these is one rule.

	_element (index: INTEGER): ANY external "built_in" end

	_set_element (value: ANY; index: INTEGER) external "built_in" end

	_remove_element (index: INTEGER) external "built_in" end

feature -- A basic value is not an object, so `a.max (b)' runs `_max (a, b)' on the caller.

	_min (a, b: INTEGER): INTEGER do if a < b then Result := a else Result := b end end

	_max (a, b: INTEGER): INTEGER do if a < b then Result := b else Result := a end end

	_abs (a: INTEGER): INTEGER do Result := a.max (- a) end

	_out (value: ANY): STRING do create Result.make_empty end

end

class INTEGER

feature

	item, to_integer, to_integer_32, to_integer_64, to_natural_32, to_natural_64: INTEGER external "identity" end

	as_integer_32, as_integer_64, as_natural_32, as_natural_64: INTEGER external "identity" end

	min, max (other: INTEGER): INTEGER deferred end

	abs: INTEGER deferred end

end

class BOOLEAN

feature

	item: BOOLEAN external "identity" end

end

class CHARACTER

feature

	item: CHARACTER external "identity" end

	code: INTEGER external "identity" end

end

-- A string has an identity and a handler, but its characters are dropped. So no feature here reads them.
class STRING

create make, make_empty, make_from_string, make_from_separate

feature

	make (capacity: INTEGER) do end

	make_empty, wipe_out do end

	make_from_string, append, append_string, prepend (other: STRING) require other /= Void do end

	make_from_separate (other: separate STRING) require other /= Void do end

	append_integer (value: INTEGER) do end

	append_character (value: CHARACTER) do end

	plus alias "+" (other: STRING): STRING require other /= Void do create Result.make_empty end

end

-- Output is not part of a configuration.
class STD_FILES

feature

	put_string, putstring (text: STRING) do end

	put_integer, put_integer_32, put_integer_64, put_natural, putint (value: INTEGER) do end

	put_boolean (value: BOOLEAN) do end

	put_character (value: CHARACTER) do end

	put_new_line, new_line do end

end

class EXECUTION_ENVIRONMENT

feature

	sleep (nanoseconds: INTEGER)
			-- Every delay is explored anyway.
		do
		end

end

class ARGUMENTS end

-- Each `agent' expression has its own copy of this class, whose `call' applies the routine.
class PROCEDURE [G]

create

feature

	call (argument: G) do end

	_close (value: ANY; position: INTEGER) do _set_element (value, position) end

end

deferred class REPEATABLE

feature

	after: BOOLEAN deferred end

	forth deferred end

	act require not after do end

	repeat do from until after loop act; forth end end

end
