-- The world outside the program. What is fixed here, a verdict names as an assumption.

class STD_FILES

feature -- Output is not part of a configuration.

	put_string, putstring, put_string_32 (text: STRING) require text /= Void do _print (text) end

	put_integer, put_integer_32, put_integer_16, put_integer_8, putint (value: INTEGER) do _print (_numeral (value)) end

	put_integer_64, put_natural, put_natural_32, put_natural_16, put_natural_8 (value: INTEGER_64)
		do
			_print (_numeral (value))
		end

	put_natural_64 (value: NATURAL_64) do _print (value.out) end

	put_real, put_real_32 (value: REAL_32) do _print (value.out) end

	put_real_64, put_double (value: REAL_64) do _print (_numeral (value)) end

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

-- A file can only be read, and only if its name is on the command line or is written where it is opened.
class PLAIN_TEXT_FILE

create make_open_read

feature

	make_open_read (name: STRING)
		require
			name /= Void and then not name.is_empty
		local
			first: INTEGER
		do
			if _files.has_substring ("%/28/" + name + "%/30/") then _fail ("exception", 21, "the file does not exist") end
			first := _find (_files, "%/28/" + name + "%/29/")
			if first = 0 then _stop ("a file that is large, is no text, or is named neither here nor on the command line") end
			first := first + name.count + 2
			_unread := _files.substring (first, _files.substring_index ("%/28/", first) - 1)
			last_string := ""
		end

	close require is_open: not is_closed do _unread := Void end

	is_closed: BOOLEAN do Result := _unread = Void end

	last_integer: INTEGER

	last_string: STRING

	end_of_file: BOOLEAN
			-- Has a read met the end?

	read_line
		require
			is_open: not is_closed
		local
			stop: INTEGER
		do
			stop := _find (_unread, "%N")
			end_of_file := stop = 0
			last_string.copy (if end_of_file then _unread else _unread.head (stop - 1) end)
			_unread.remove_head (last_string.count + 1)
		end

	read_integer
			-- It also reads the character after the number.
		require
			is_open: not is_closed
		local
			length: INTEGER
		do
			from _unread.left_adjust until length = _unread.count or else _unread [length + 1].is_space loop
				length := length + 1
			end
			if not _unread.head (length).is_integer then _stop ("reading an integer where the file has none") end
			last_integer := _unread.head (length).to_integer
			end_of_file := length = _unread.count
			_unread.remove_head (length + 1)
		end

	_unread: STRING

	_files: STRING external "files" end

end

-- For a stub that stands for several behaviours: the search follows each value.
class CHOICE

feature

	boolean: BOOLEAN do Result := _choose (0, 1) = 1 ensure class end

	integer (low, high: INTEGER): INTEGER require low <= high do Result := _choose (low, high) ensure class end

	_choose (left, right: INTEGER): INTEGER external "Choose" end

end

class ISE_SCOOP_RUNTIME

feature

	invalid_region_id: NATURAL_16 = 65_535

	region_id (object: separate ANY): NATURAL_16
		require
			object /= Void
		do
			_assume ("regions are numbered from 0 in the order in which the program asks")
			Result := _region_id (object)
		end

	pin_to_thread
			-- Which thread runs a call makes no difference to a program without C.
		do
		end

	pin_processor_to_thread (object: separate ANY) do end

	_region_id (operand: ANY): NATURAL_16 external "RegionId" end

end

class EXECUTION_ENVIRONMENT

feature

	sleep (nanoseconds: INTEGER_64)
			-- Every delay is explored anyway.
		require
			non_negative: nanoseconds >= 0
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

	index_of_word_option (word: STRING): INTEGER
		require
			word /= Void and then not word.is_empty
		do
			Result := _words.index_of ("-" + word, 1)
		end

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

	start do item := _next (seed) end

	forth do item := _next (item) end

	next_random (n: INTEGER): INTEGER
		require
			in_range: 0 <= n and n < modulus
		do
			Result := _next (n)
		end

	_next (n: INTEGER_64): INTEGER do Result := n * multiplier \\ modulus end

	i_th (i: INTEGER): INTEGER
		do
			Result := seed
			across 1 |..| i as step loop Result := _next (Result) end
		end

	real_item: REAL_32 do Result := item.to_real / modulus end

	double_item: REAL_64 do Result := item / modulus end

	real_i_th (i: INTEGER): REAL_32 require positive: i > 0 do Result := i_th (i).to_real / modulus end

	double_i_th (i: INTEGER): REAL_64 require positive: i > 0 do Result := i_th (i) / modulus end

end

class TIME

create make_now, make_now_utc

feature

	make_now, make_now_utc do _assume ("the clock is fixed: every query of TIME gives 1") end

	hour, minute, second, seconds, milli_second, micro_second, nano_second, compact_time: INTEGER = 1

	fine_second, fine_seconds: REAL_64 = 1

	relative_duration (other: TIME): TIME_DURATION require other /= Void do create Result end

end

class DATE_TIME

inherit TIME redefine relative_duration end

create make_now, make_now_utc, make_from_epoch

feature

	make_from_epoch (since: INTEGER) do make_now end

	relative_duration (other: TIME): DATE_TIME_DURATION do create Result end

	year, month, day: INTEGER = 1

	time: TIME do create Result.make_now end

end

class TIME_DURATION

inherit ANY redefine default_create end

feature

	default_create do _assume ("no time passes: every duration is 0") end

	hour, minute, second, seconds_count: INTEGER = 0

	fine_second, fine_seconds_count: REAL_64 = 0

end

class DATE_TIME_DURATION inherit TIME_DURATION redefine seconds_count end feature seconds_count: INTEGER_64 = 0 end

class C_DATE

inherit ANY redefine default_create end

create default_create, make_utc

feature

	default_create, make_utc, update do _assume ("the clock is fixed: every query of TIME gives 1") end

	year_now, month_now, day_now, hour_now, minute_now, second_now, millisecond_now: INTEGER = 1

end
