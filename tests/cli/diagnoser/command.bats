# The command line: input, output and exit status.
load ../../helpers
load verbs

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  echo "ptxas fatal   : Unresolved extern function '_Z4dragf'" >build.log
}

@test "JSON has the documented shape" {
  finds missing-rdc likely diagnose build.log
  shows '"version": 1,'
  shows '"case": 8,'
  shows 'needs device code for drag\(float\)"'
  shows '"fix": ".*-dc'
  shows '"where": \[\],'
  shows '"patch": null,'
  shows '"commands": \[\]'
  shows '"unexplained": \[\]'
}

@test "a cause without a case has null for it" {
  echo '/usr/bin/ld: cannot find -lcuda' >build.log
  finds missing-driver-library certain diagnose build.log
  shows '"case": null'
}

@test "standard input, in UTF-16 too, reads like a file" {
  run -1 linklab diagnose build.log
  local expected=$output
  run -1 linklab diagnose - <build.log
  [[ $output == "$expected" ]]
  run -1 linklab diagnose - < <(iconv -t UTF-16 build.log)
  [[ $output == "$expected" ]]
}

@test "a log needs no tool at all" {
  local python
  python=$("${PYTHON:-python3}" -c 'import sys; print(sys.executable)')
  run -1 env -i PATH=/absent PYTHONPATH="$ROOT/scripts" "$python" -m linklab diagnose build.log
  shows 'explain missing-rdc'
}

@test "a failure of another kind exits 0, and is quoted" {
  echo 'main.cpp:1:10: fatal error: png.h: No such file or directory' >build.log
  prints '^The build failed' linklab diagnose build.log
  shows '^  main.cpp:1:10: fatal error: png.h'
  lacks 'No CUDA link problem'
  prints '^    "main.cpp:1:10: fatal error' linklab diagnose --json build.log
}

@test "a log in which nothing is recognised proves nothing, and does not exit 0" {
  echo 'the kernel went wrong' >plain.log
  { echo 'Build started' | iconv -t UTF-16 && cat build.log; } >mixed.log
  for log in plain.log mixed.log; do
    refuses 'The check is incomplete' diagnose "$log"
    lacks 'No CUDA link problem'
  done
}

@test "a clean log without its files is no all-clear" {
  echo 'nvcc -dc a.cu -o a.o' >build.log
  prints 'none of its files' linklab diagnose build.log
  lacks 'No CUDA link problem'
}

@test "--ignore leaves a cause out of the findings and the status, and says so" {
  echo '/usr/bin/ld: cannot find -lcuda' >build.log
  prints 'Left out by --ignore: missing-driver-library' \
    linklab diagnose --ignore missing-driver-library build.log
  lacks 'fix:|cannot explain|No CUDA link problem'
  prints '"findings": \[\]' linklab diagnose --json --ignore missing-driver-library build.log
  shows '^    "missing-driver-library"'
  run -1 linklab diagnose --ignore missing-rdc build.log
  refuses 'no cause is called' run --ignore missing-everything -- touch started
  [[ ! -e started ]]
}

@test "an error that no finding explains is quoted after the findings" {
  echo 'main.cpp:1:10: fatal error: png.h: No such file or directory' >>build.log
  run -1 linklab diagnose build.log
  shows 'also has an error that linklab cannot explain'
}

@test "a file that cannot be read is no all-clear" {
  cp "$BASH" program
  head -c 100 "$BASH" >cut.so
  run -2 --separate-stderr linklab inspect --gpu sm_90a program cut.so
  shows 'The check is incomplete: .*cut.so'
  lacks 'No CUDA link problem'
}

@test "diagnose --diff prints nothing, and says on standard error what to run instead" {
  run -1 --separate-stderr linklab diagnose --diff build.log
  [[ -z $output && ${stderr-} == *'linklab run --diff -- make'* ]]
}

@test "a full disk and a pasted message each get a clear line" {
  run -2 bash -c 'linklab diagnose build.log >/dev/full'
  [[ $output == 'linklab: cannot write the output: No space left on device' ]]
  refuses 'looks like a message.*linklab diagnose -' diagnose "$(cat build.log)"
}

@test "what is not a log is refused with its reason" {
  touch empty.log
  gzip -k build.log
  ln -s loop.log loop.log
  truncate -s 9G huge.log
  refuses 'absent.log: No such file' diagnose absent.log
  refuses 'empty.log is empty' diagnose empty.log
  refuses 'standard input is empty' diagnose - </dev/null
  refuses 'Is a directory' diagnose .
  refuses 'unpack it first' diagnose build.log.gz
  refuses 'Too many levels' diagnose loop.log
  refuses 'try .linklab inspect' diagnose "$BASH"
  refuses 'over the limit of 8 GiB' diagnose huge.log
  refuses 'absent: not a folder' diagnose -C absent build.log
}

@test "what is not a binary is refused with its reason" {
  refuses 'use .linklab diagnose' inspect build.log
  refuses 'no object, library or executable' inspect .
}

@test "bad usage exits 2" {
  refuses usage
  refuses usage diagnose
  refuses 'needs a command' run --
  refuses 'no case .99.' explain 99
}

@test "explain takes a number, a name, or a cause without a case" {
  prints '^# Case 5' linklab explain 5
  shows '^## The fix$'
  lacks 'flowchart|<!--'
  prints '^# Case 5' linklab explain prelinked-archive
  prints 'Fix: .*-lstdc\+\+' linklab explain missing-cxx-runtime
}
