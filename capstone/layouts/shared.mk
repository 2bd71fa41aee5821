# Each library is a shared library. The last, librender.so, has the device link
# for them all, so the program is linked like any other C++ program.
BENEATH = $B/libbvh.so $B/libmaterials.so $B/libsampling.so $B/libgeometry.so
LDFLAGS += -Wl,-rpath,'$$ORIGIN'

$B/app: $(PROGRAM) $B/librender.so $B/libsampling.so $B/libgeometry.so
	$(CXX) $(LDFLAGS) $^ -ldl -o $@

$B/librender.so: $(RENDER) $B/render.dlink.o $(BENEATH)
	$(CXX) $(LDFLAGS) -shared -Wl,-soname,$(@F) $^ $(RUNTIME) -o $@

$B/render.dlink.o: $(RENDER) $(BVH) $(MATERIALS) $(SAMPLING) $(GEOMETRY)
	$(NVCC) $(DLINK_FLAGS) -dlink $^ -o $@

$B/libgeometry.so: $(GEOMETRY)
$B/libsampling.so: $(SAMPLING)
$B/libmaterials.so: $(MATERIALS) $B/libsampling.so
$B/libbvh.so: $(BVH) $B/libgeometry.so

$(BENEATH):
	$(CXX) $(LDFLAGS) -shared -Wl,-soname,$(@F) $^ -lcudart -o $@
