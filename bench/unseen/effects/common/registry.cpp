namespace fx {

int effect_count = 0;

int register_effect() {
  return ++effect_count;
}

}  // namespace fx
