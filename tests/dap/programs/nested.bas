10 A%=7:REM @first
20 name$="Al":half=0.5:DIM grid%(1,2):REM @values
30 PROCouter:REM @main
40 A%=A%+1:IF A%<10 GOTO 40:REM @loop
50 PRINT half*2;" ";A%:END
100 DEF PROCouter
110 GOSUB 200:REM @gosub
120 ENDPROC
200 grid%(1,2)=FNtwice(4):REM @subroutine
210 RETURN
300 DEF FNtwice(N%)
310 P%=&2000:[OPT 2:.code INX:RTS:]:CALL code:REM @function
320 =N%*2:REM @result
