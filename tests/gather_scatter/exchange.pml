/* The exchange of src/gather_scatter/exchange/exchange.cpp, for spin.

   A put goes into the half of the peer's window that the round's parity names. It may land at any
   later time, after the puts before it on its link, and then counts as a notice. The model checks
   that a rank finds exactly its round's slab from each peer, that no put overwrites a slab that is
   yet to be read, that no rank repacks a slab which is still on its way, and that all ranks finish.

   -DSTAGED   The ranks' links are those of a crystal router, rather than all in one stage.
   -DONE_WAY  Values go only from lower ranks to higher ones. The other way, a slab is empty.
   -DSILENT   An empty slab is not sent. With ONE_WAY, this must fail. */

#define RANKS 3
#define ROUNDS 4

#ifdef STAGED
#define STAGES 2
#define STAGE_OF(a, b) ((a) == 0 || (b) == 0 -> 0 : 1)
#else
#define STAGES 1
#define STAGE_OF(a, b) 0
#endif

#ifdef ONE_WAY
#define HAS_VALUES(from, to) ((from) < (to))
#else
#define HAS_VALUES(from, to) ((from) != (to))
#endif

#ifdef SILENT
#define HAS_SLAB(from, to) HAS_VALUES(from, to)
#else
#define HAS_SLAB(from, to) ((from) != (to))
#endif

#define LINK(from, to) ((from) * RANKS + (to))
#define HALF(from, to, round) (2 * LINK(from, to) + (round) % 2)

byte packed[2 * RANKS * RANKS];  /* The round of a slab that has not yet left, or 0. */
byte landed[2 * RANKS * RANKS];  /* The round of a slab that has not yet been read, or 0. */
byte notices[RANKS * RANKS];
chan posted[RANKS * RANKS] = [ROUNDS] of { byte };
chan wire[RANKS * RANKS] = [ROUNDS] of { byte };

proctype network(byte from; byte to) {
  byte round;
end:
  do
  :: d_step {
       posted[LINK(from, to)] ? round;
       assert(packed[HALF(from, to, round)] == round);
       packed[HALF(from, to, round)] = 0;
       wire[LINK(from, to)] ! round;
       round = 0
     }
  :: d_step {
       wire[LINK(from, to)] ? round;
       assert(landed[HALF(from, to, round)] == 0);
       landed[HALF(from, to, round)] = round;
       notices[LINK(from, to)]++;
       round = 0
     }
  od
}

proctype rank(byte me) {
  byte round, stage, peer;
  for (round : 1 .. ROUNDS) {
    for (stage : 0 .. STAGES - 1) {
      atomic {
        for (peer : 0 .. RANKS - 1) {
          if
          :: HAS_SLAB(me, peer) && STAGE_OF(me, peer) == stage ->
             assert(packed[HALF(me, peer, round)] == 0);
             packed[HALF(me, peer, round)] = round;
             posted[LINK(me, peer)] ! round
          :: else
          fi
        }
        for (peer : 0 .. RANKS - 1) {
          if
          :: HAS_SLAB(peer, me) && STAGE_OF(me, peer) == stage ->
             notices[LINK(peer, me)] > 0 -> notices[LINK(peer, me)]--
          :: else
          fi
        }
      }
    }
    atomic {
      for (peer : 0 .. RANKS - 1) {
        packed[HALF(me, peer, round)] == 0
      }
      skip
    }
    atomic {
      for (peer : 0 .. RANKS - 1) {
        assert(!HAS_VALUES(peer, me) || landed[HALF(peer, me, round)] == round);
        landed[HALF(peer, me, round)] = 0
      }
      skip
    }
  }
}

init {
  byte a, b;
  atomic {
    for (a : 0 .. RANKS - 1) {
      for (b : 0 .. RANKS - 1) {
        if
        :: a != b -> run network(a, b)
        :: else
        fi
      }
      run rank(a)
    }
  }
}
