10 PROCouter:REM @first
20 GOSUB 200:REM @gosub
30 A%=FNtwice(4):REM @fn
40 PRINT A%:REM @print
50 END
100 DEF PROCouter
110 PROCinner(1):REM @outer
120 ENDPROC:REM @endproc
130 DEF PROCinner(N%)
140 B%=N%:REM @inner
150 ENDPROC
200 C%=1:REM @subroutine
210 RETURN
300 DEF FNtwice(N%)
310 D%=N%*2:REM @function
320 =D%
