// The masks that the masked ML-KEM kernel takes in each cycle, by engine and gadget.
package pqs_mlkem_mask_pkg;

  typedef struct packed {
    logic [63:0] refresh;
    logic [29:0] equal;
    logic [1:0]  so_far, both;
  } store_masks_t;

  typedef struct packed {
    logic [3:0]  count, sum;
    logic [31:0] uniform;
    logic [57:0] b2a;
  } unpack_masks_t;

  typedef struct packed {logic [45:0] a2b, add;} pack_masks_t;

  typedef struct packed {
    store_masks_t  store;
    unpack_masks_t unpack;
    pack_masks_t   pack;
    logic [15:0]   send;
  } masks_t;

endpackage
