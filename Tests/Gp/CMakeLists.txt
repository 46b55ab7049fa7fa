sincere_add_tests (GpTests SincereGp)
