# Each library is an archive, and the program has the device link over them all.
ARCHIVES = $B/librender.a $B/libbvh.a $B/libmaterials.a $B/libsampling.a $B/libgeometry.a

$B/app: $(PROGRAM) $B/app.dlink.o $(ARCHIVES)
	$(CXX) $(LDFLAGS) $^ $(RUNTIME) -ldl -o $@

$B/app.dlink.o: $(ARCHIVES)
	$(NVCC) $(DLINK_FLAGS) -dlink $^ -o $@

$B/libgeometry.a: $(GEOMETRY)
$B/libsampling.a: $(SAMPLING)
$B/libmaterials.a: $(MATERIALS)
$B/libbvh.a: $(BVH)
$B/librender.a: $(RENDER)

$(ARCHIVES):
	rm -f $@
	$(AR) rcs $@ $^
