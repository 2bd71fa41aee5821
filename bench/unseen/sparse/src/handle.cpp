int live_handles = 0;

int open_handle() {
  return ++live_handles;
}
