/* Linked fully statically, this is told why it has no GPU, and gets the CPU from "auto". */
#include <stdio.h>
#include <string.h>
#include <tenon.h>

int main(void) {
  tn_device gpu = tn_device_open("cuda");
  tn_device best = tn_device_open("auto");
  char name[8] = "";
  tn_text_copy(tn_device_name(best, best), name, sizeof(name));
  puts(tn_error_message(gpu));
  return strstr(tn_error_message(gpu), "a fully static program cannot load") == NULL ||
         strcmp(name, "cpu") != 0;
}
