-- The world outside the program. What is fixed here, a verdict names as an assumption.

class STD_FILES

feature -- Output is not part of a configuration.

	put_string, putstring, put_string_32 (text: STRING) require text /= Void do _print (text) end

	put_integer, put_integer_32, put_integer_64, put_natural, put_natural_32, putint (value: INTEGER)
		do
			_print (_numeral (value))
		end

	put_natural_64 (value: NATURAL_64) do _print (value.out) end

	put_real, put_real_32, put_real_64, put_double (value: REAL) do _print (_numeral (value)) end

	put_boolean (value: BOOLEAN) do _print (value.out) end

	put_character (value: CHARACTER) do _print (value.out) end

	put_new_line, new_line do _print ("%N") end

	output, error, input, standard_default: STD_FILES do Result := Current end

	flush do end

feature -- Input

	read_integer, readint do _console.read_integer end

	read_line, readline, read_word do _console.read_line end

	read_character do _console.read_character end

	last_integer, lastint: INTEGER do Result := _console.last_integer end

	last_string, laststring: STRING do Result := _console.last_string end

	last_character: CHARACTER do Result := _console.last_character end

	_console: _CONSOLE once create Result.make end

end

class _CONSOLE

create make

feature

	unread, last_string: STRING

	last_integer: INTEGER

	last_character: CHARACTER

	make do unread := _input; last_string := "" end

	read_line do last_string.copy (next) end

	read_integer
		local
			value: STRING
		do
			value := next
			last_integer := if value.is_integer then value.to_integer else 0 end
		end

	read_character do last_character := (next + "%N").item (1) end

	next: STRING
			-- The last value stays.
		local
			comma: INTEGER
		do
			comma := _find (unread, ",")
			Result := unread.head (if comma = 0 then unread.count else comma - 1 end)
			unread.remove_head (comma)
		end

	_input: STRING external "input" end

end

class EXECUTION_ENVIRONMENT

feature

	sleep (nanoseconds: INTEGER_64)
			-- Every delay is explored anyway.
		do
		ensure
			class
		end

	arguments, command_line: ARGUMENTS do create Result ensure class end

end

class MEMORY

feature

	collect, full_collect, full_coalesce, collection_on, collection_off do ensure class end

end

class ARGUMENTS

feature

	argument (i: INTEGER): STRING
		require
			valid_index: 0 <= i and i <= argument_count
		do
			Result := if i = 0 then command_name else _words [i] end
		ensure
			class
		end

	argument_count: INTEGER do Result := _words.count ensure class end

	command_name: STRING do Result := "program" ensure class end

	index_of_word_option (word: STRING): INTEGER do Result := _words.index_of ("-" + word, 1) end

	index_of_character_option (c: CHARACTER): INTEGER
		do
			across _words as word until Result > 0 loop
				if word.item.starts_with ("-") and word.item.has (c) then Result := word.cursor_index end
			end
		end

	separate_word_option_value (word: STRING): detachable STRING
		do
			Result := _value_after (index_of_word_option (word))
		end

	separate_character_option_value (c: CHARACTER): detachable STRING
		do
			Result := _value_after (index_of_character_option (c))
		end

	_value_after (option: INTEGER): detachable STRING
		do
			if option > 0 then
				Result := if option = argument_count or else argument (option + 1).starts_with ("-") then ""
					else argument (option + 1) end
			end
		end

	_words: LIST [STRING]
		do
			Result := _arguments.split (' ')
			Result.compare_objects
			Result.prune_all ("")
		end

	_arguments: STRING external "arguments" end

end

class RANDOM

create make, set_seed

feature

	seed, item: INTEGER

	default_seed: INTEGER = 123_457

	modulus: INTEGER = 2_147_483_647

	multiplier: INTEGER = 16_807

	make do set_seed (default_seed); start end

	set_seed (s: INTEGER)
		require
			non_negative: s >= 0
		do
			_assume ("RANDOM gives the one sequence of its fixed seed")
			seed := s
			item := s
		end

	start do item := next_random (seed) end

	forth do item := next_random (item) end

	next_random (n: INTEGER): INTEGER do Result := (n.to_integer_64 * multiplier \\ modulus).to_integer_32 end

	i_th (i: INTEGER): INTEGER
		do
			Result := seed
			across 1 |..| i as step loop Result := next_random (Result) end
		end

	real_item, double_item: REAL do Result := item / modulus end

	real_i_th, double_i_th (i: INTEGER): REAL do Result := i_th (i) / modulus end

end

class TIME

create make_now, make_now_utc

feature

	make_now, make_now_utc do _assume ("the clock is fixed: every query of TIME gives 1") end

	hour, minute, second, seconds, milli_second, micro_second, nano_second, compact_time: INTEGER = 1

	fine_second, fine_seconds: REAL = 1

end

class DATE_TIME

inherit TIME

create make_now, make_now_utc

feature

	year, month, day: INTEGER = 1

	time: TIME do create Result.make_now end

end
