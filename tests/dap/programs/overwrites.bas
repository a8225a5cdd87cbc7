10 kept=1:lost=2
20 FOR pass=0 TO 2 STEP 2:P%=&900:[OPT pass
30 LDA #9:STA &25 \ the count of GOSUBs
40 LDY #3:LDA #&FF:STA (&70),Y \ a letter of a name
50 .spoilt RTS \ @spoilt
60 ]:NEXT
70 !&70=!(&400+2*ASC"l"):GOSUB 100:REM @gosub
80 END
100 CALL &900:REM @call
