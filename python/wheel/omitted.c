// The functions of omitted libraries that are called all the same. scripts/wheel.sh makes the rest abort.

// GraphicsMagick asks as it starts.
unsigned heif_get_version_number(void) { return 0; }

// A TIFF file may be compressed with JBIG, and is then refused.
void jbg_dec_init(void) {}
void jbg_dec_free(void) {}
int jbg_newlen(void) { return 0; }
int jbg_dec_in(void) { return -1; }
const char* jbg_strerror(void) { return "the wheel has no JBIG decoder"; }
