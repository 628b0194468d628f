#include "textflag.h"

// QUOTES sets a bit of out for each quote in the 32 bytes from AX+offset that does not follow a lone backslash.
#define QUOTES(offset, out) \
	VPCMPEQB  offset(SI)(AX*1), Y0, Y2;     \
	VPCMPEQB  (offset-1)(SI)(AX*1), Y1, Y3; \
	VPCMPEQB  (offset-2)(SI)(AX*1), Y1, Y4; \
	VPANDN    Y3, Y4, Y3;                   \
	VPANDN    Y2, Y3, Y2;                   \
	VPMOVMSKB Y2, out

// NEXT writes where the lowest bit of DX is, and clears it. With none left it writes rubbish, which saves a branch.
#define NEXT(offset) \
	TZCNTQ DX, BX;         \
	ADDL   AX, BX;         \
	MOVL   BX, offset(R9); \
	BLSRQ  DX, DX

// func quotesAVX2(into []int32, text []byte, from, to int) int
TEXT ·quotesAVX2(SB), NOSPLIT, $0-72
	MOVQ         into_base+0(FP), DI
	MOVQ         text_base+24(FP), SI
	MOVQ         from+48(FP), AX
	MOVQ         to+56(FP), CX
	MOVL         $0x22, DX           // "
	VMOVD        DX, X0
	VPBROADCASTB X0, Y0
	MOVL         $0x5c, DX           // backslash
	VMOVD        DX, X1
	VPBROADCASTB X1, Y1
	XORQ         R8, R8              // how many so far

step:
	QUOTES(0, DX)
	QUOTES(32, BX)
	SHLQ    $32, BX
	ORQ     BX, DX
	JZ      done
	LEAQ    (DI)(R8*4), R9
	POPCNTQ DX, BX
	ADDQ    BX, R8

eight:
	NEXT(0)
	NEXT(4)
	NEXT(8)
	NEXT(12)
	NEXT(16)
	NEXT(20)
	NEXT(24)
	NEXT(28)
	LEAQ 32(R9), R9
	JNZ  eight

done:
	ADDQ $64, AX
	CMPQ AX, CX
	JLT  step
	MOVQ R8, ret+64(FP)
	VZEROUPPER
	RET
