#include "textflag.h"

// PAIRS sets each byte of out at which xs has x and ys has y, for the 32 bytes from AX+offset.
#define PAIRS(offset, out) \
	VPOR     offset(SI)(AX*1), Y2, out; \
	VPOR     offset(DI)(AX*1), Y2, Y5;  \
	VPCMPEQB Y0, out, out;              \
	VPCMPEQB Y1, Y5, Y5;                \
	VPAND    Y5, out, out

// func indexPairAVX2(xs, ys []byte, x, y byte) int
TEXT ·indexPairAVX2(SB), NOSPLIT, $0-64
	MOVQ         xs_base+0(FP), SI
	MOVQ         xs_len+8(FP), CX
	MOVQ         ys_base+24(FP), DI
	MOVBLZX      x+48(FP), AX
	VMOVD        AX, X0
	VPBROADCASTB X0, Y0
	MOVBLZX      y+49(FP), AX
	VMOVD        AX, X1
	VPBROADCASTB X1, Y1
	MOVL         $0x20, AX          // caseBit
	VMOVD        AX, X2
	VPBROADCASTB X2, Y2
	SUBQ         $64, CX            // where the last step starts
	XORQ         AX, AX

step:
	PAIRS(0, Y3)
	PAIRS(32, Y4)
	VPOR      Y3, Y4, Y5
	VPMOVMSKB Y5, DX
	TESTL     DX, DX
	JNZ       found
	CMPQ      AX, CX
	JEQ       none
	ADDQ      $64, AX
	CMPQ      AX, CX
	JLE       step
	MOVQ      CX, AX // the last step overlaps the one before, so as to read nothing past the end
	JMP       step

found:
	VPMOVMSKB Y3, DX
	VPMOVMSKB Y4, BX
	SHLQ      $32, BX
	ORQ       BX, DX
	BSFQ      DX, DX
	ADDQ      DX, AX
	MOVQ      AX, ret+56(FP)
	VZEROUPPER
	RET

none:
	MOVQ $-1, ret+56(FP)
	VZEROUPPER
	RET
