10 REM Spellings and control flow that are rare in print
20 P%=&900:zp%=5:DIM l(1),m%(2,2)
30 [OPT2:lda #1:sta &70,X:ldx &70,y:Asl A:asl zp%:rorA:ANDP%:ORA(&70),Y:EOR(&70,X):and#2
40 LDA ( &70 ) , Y:LDX (3+4)*2:CPX(1):JSR(&FFEE):INC(5),X:LDA &10070:LDA -1:JMP 1
50 LDA#ASC(":"):CMP#ASC"\":LDA #ASC"""":EQUS"a:b":EQUB-1:EQUW &12345:EQUB 2.9:EQUB .5E1
60 .a .b NOP:.l(1) NOP:.m%(1,2) EQUW a+b+l(1)+m%(1,2):BCC P%-126:BCS P%+129
70 EQUS STR$(1/3)+STR$1E10+STR$-0.001+STR$~-1+STR$(2^31)+EVAL("CHR$65")
80 EQUB INSTR("hello","l",4):EQUB INSTR("abc",""):EQUS MID$("abc",0,2)+LEFT$("abc",-1)
90 EQUD -7DIV2:EQUD -7MOD2:EQUD INT-2.5:EQUD -2^2:EQUD 2^3^2:EQUD NOT1+1:EQUD FNfactorial(10):]
95 [OPT2:EQUD INT-2147483647.5:EQUD 1--1:]
100 READ a$,b$,c,d$,e$:$P%=a$+b$+STR$c+d$+e$:P%=P%+LEN$P%+1
110 DATA  two words ,"a,b" ,&10*2,,PRINT:x
120 ON 2 GOSUB 170,180:ON 5 GOTO 170 ELSE PROCbyte(3)
130 IF 0 PROCbyte(4) ELSE IF .5 PROCbyte(5) ELSE PROCbyte(6)
140 FOR x=1 TO 0 STEP -.1:FOR J%=1 TO 2:PROCbyte(x*100*J%):NEXT J%,x
150 CLEAR:DIM z -1:[OPT2:EQUW z:]
160 END
170 PROCbyte(1):RETURN
180 PROCbyte(2):RETURN
190 DEF PROCbyte(B%):?P%=B%:P%=P%+1:ENDPROC
200 DEF FNfactorial(n) IF n<2 THEN =1 ELSE =n*FNfactorial(n-1)
