// The masks that the masked ML-KEM kernel takes in each cycle, by engine and gadget.
package pqs_mlkem_mask_pkg;

  typedef struct packed {
    logic [29:0] equal;
    logic [3:0]  all;
  } store_masks_t;

  typedef struct packed {logic [3:0] count, sum;} unpack_masks_t;

  typedef struct packed {
    store_masks_t  store;
    unpack_masks_t unpack;
    logic [15:0]   send;
  } masks_t;

endpackage
