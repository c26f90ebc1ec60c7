-- The rules carry only an exception's code. The object that a program raises stays on its own handler.

class EXCEPTION

create default_create, make_with_tag_and_trace

feature

	make_with_tag_and_trace (a_tag, a_trace: STRING) do description := a_tag end

	raise do _last_raised.put (Current); _raise end

	code: INTEGER do end

	description: detachable STRING

	message: detachable STRING do Result := description end

	set_description, set_message (text: detachable STRING) do description := text end

	original, cause: EXCEPTION do Result := Current end

	_raise external "raise" end

end

class DEVELOPER_EXCEPTION inherit EXCEPTION redefine code end feature code: INTEGER = 24 end

class VOID_TARGET inherit EXCEPTION redefine code end feature code: INTEGER = 1 end

class FLOATING_POINT_FAILURE inherit EXCEPTION redefine code end feature code: INTEGER = 5 end

class BAD_INSPECT_VALUE inherit EXCEPTION redefine code end feature code: INTEGER = 9 end

class ROUTINE_FAILURE inherit EXCEPTION redefine code end feature code: INTEGER = 8 end

class IO_FAILURE inherit EXCEPTION redefine code end feature code: INTEGER = 21 end

deferred class ASSERTION_VIOLATION inherit EXCEPTION end

class PRECONDITION_VIOLATION inherit ASSERTION_VIOLATION redefine code end feature code: INTEGER = 3 end

class POSTCONDITION_VIOLATION inherit ASSERTION_VIOLATION redefine code end feature code: INTEGER = 4 end

class INVARIANT_VIOLATION inherit ASSERTION_VIOLATION redefine code end feature code: INTEGER = 6 end

class CHECK_VIOLATION inherit ASSERTION_VIOLATION redefine code end feature code: INTEGER = 7 end

class VARIANT_VIOLATION inherit ASSERTION_VIOLATION redefine code end feature code: INTEGER = 10 end

class LOOP_INVARIANT_VIOLATION inherit ASSERTION_VIOLATION redefine code end feature code: INTEGER = 11 end

class EXCEPTION_MANAGER

feature

	last_exception: detachable EXCEPTION
		do
			inspect _exception_code
			when 0 then
			when 1 then create {VOID_TARGET} Result
			when 3 then create {PRECONDITION_VIOLATION} Result
			when 4 then create {POSTCONDITION_VIOLATION} Result
			when 5 then create {FLOATING_POINT_FAILURE} Result
			when 6 then create {INVARIANT_VIOLATION} Result
			when 7 then create {CHECK_VIOLATION} Result
			when 9 then create {BAD_INSPECT_VALUE} Result
			when 10 then create {VARIANT_VIOLATION} Result
			when 11 then create {LOOP_INVARIANT_VIOLATION} Result
			when 21 then create {IO_FAILURE} Result
			when 24 then Result := _last_raised.item
			else create {ROUTINE_FAILURE} Result
			end
		ensure
			class
		end

	raise (exception: EXCEPTION) require exception /= Void do exception.raise ensure class end

end

class EXCEPTION_MANAGER_FACTORY

feature

	exception_manager: EXCEPTION_MANAGER do create Result ensure class end

end

class EXCEP_CONST

feature

	void_call_target: INTEGER = 1
	precondition: INTEGER = 3
	postcondition: INTEGER = 4
	floating_point_exception: INTEGER = 5
	class_invariant: INTEGER = 6
	check_instruction: INTEGER = 7
	routine_failure: INTEGER = 8
	incorrect_inspect_value: INTEGER = 9
	loop_variant: INTEGER = 10
	loop_invariant: INTEGER = 11
	io_exception: INTEGER = 21
	developer_exception: INTEGER = 24

end

class EXCEPTIONS

inherit EXCEP_CONST EXCEPTION_MANAGER_FACTORY

feature

	raise (name: detachable STRING)
		local
			raised: DEVELOPER_EXCEPTION
		do
			create raised
			raised.set_description (name)
			raised.raise
		ensure
			class
		end

	die, new_die (status: INTEGER) do _exit ensure class end

	exception, original_exception: INTEGER
		do
			if attached exception_manager.last_exception as last then Result := last.code end
		ensure
			class
		end

	assertion_violation: BOOLEAN
		do
			Result := attached {ASSERTION_VIOLATION} exception_manager.last_exception
		ensure
			class
		end

	is_developer_exception: BOOLEAN do Result := exception = developer_exception ensure class end

	is_developer_exception_of_name (name: detachable STRING): BOOLEAN
		do
			Result := is_developer_exception and then developer_exception_name ~ name
		ensure
			class
		end

	developer_exception_name: detachable STRING
		require
			applicable: is_developer_exception
		do
			Result := _last_raised.item.description
		ensure
			class
		end

	_exit external "Exit" end

end
