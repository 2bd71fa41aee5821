# An attempt's files as editors really save them, and the course's commands inside an attempt.
load ../../helpers
load ../../checkout
load ../../exercise

saved_on_windows() { sed -i '1s/^/\xef\xbb\xbf/; s/$/\r/' "$@"; }

@test "a byte order mark, CRLF and spaces around include change no verdict, and no build" {
  enter_copy
  run -0 make try-8
  cd work/08-missing-rdc
  sed -i 's/^include /  include   /' Makefile
  saved_on_windows ./*
  fails_with 'Unresolved extern function' make
  fails_with 'The error is still there' make check
  sed -i 's/ -c / -dc /' Makefile
  run -0 make
  prints '^Solved' make check
}

@test "a file that must not be edited may still be saved in that way" {
  start_exercise 47-duplicate-device-state
  grep -q '^unchanged_files' "$ROOT/expected/$CASE/task.ini"
  apply_the_fix
  saved_on_windows ./*
  solved
}

@test "a case's own Makefile is judged, and make in its folder says what to change" {
  enter_copy
  run -0 make try-8
  cp cases/08-missing-rdc/fixed/Makefile work/08-missing-rdc
  prints '^Solved' make check-8
  cd work/08-missing-rdc
  fails_with 'first line to .include ../../common.mk' make
  fails_with 'first line to .include ../../common.mk' make check
  sed -i '1s|.*|include ../../common.mk|' Makefile
  run -0 make
  prints '^Solved' make check
}

@test "a copy of the capstone passes the course's goals on, and keeps the others" {
  enter_copy
  run -0 make try-build-1
  cd work/build-1*
  printf 'mine:\n\t@echo my own rule\n' >Makefile
  prints '^my own rule$' make
  prints 'Hint 1' make hint
  prints 'Hint 2' make hint-build-1
  prints 'exercises solved' make list
}

@test "leaving make shell after a command that failed is no error" {
  enter_copy
  HOME=$PWD prints '^it failed with 1$' setsid -w make shell <<<'false; echo "it failed with $?"; false'
  lacks '\*\*\*'
}
