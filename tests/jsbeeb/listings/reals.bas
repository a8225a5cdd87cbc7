REM Every operator and function, to the last bit, and numbers as text
P%=&3000:seed=RND(-7)
FOR I%=1 TO 8:x=(RND(1)-.5)*10^(I% MOD 7-2):y=RND(1)*3+1E-3
PROCr(x+y):PROCr(x-y):PROCr(x*y):PROCr(I%*x):PROCr(x*I%):PROCr(x/y):PROCr(y^(x/300)):PROCr(y^-3)
PROCr(SIN x):PROCr(COS x):PROCr(TAN x):PROCr(ATN x):PROCr(ASN(y/4)):PROCr(ACS(-y/4))
PROCr(SQR ABS x):PROCr(LN y):PROCr(LOG y):PROCr(EXP y):PROCr(RAD x):PROCr(DEG x):PROCr(RND*RND)
PROCr(VAL STR$ x):PROCr(INT x):PROCr(RND(1000))
@%=&1020300:PROCs(STR$ x):@%=&1010400:PROCs(STR$ x):@%=&90A:PROCs(STR$ x+STR$(x/1E4))
NEXT
PROCr(INT(8^(1/3))):PROCr(PI):PROCr(1.23456789012345E-20):PROCs(STR$~-2+STR$ 1E10+STR$ 0)
END
DEF PROCr(r):[OPT 2:EQUB SGN r:EQUD FNbits(r):]:ENDPROC
DEF FNbits(r):IF r=0 THEN =0
r=ABS r:REPEAT r=r*256:UNTIL r>=4294967296:REPEAT r=r/2:UNTIL r<4294967296:=r-2147483648
DEF PROCs(s$):$P%=s$:P%=P%+LEN s$+1:ENDPROC
