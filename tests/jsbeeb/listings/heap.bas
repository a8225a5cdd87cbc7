10 REM Strings, arrays, calls and jumps, and where they leave the heap
20 P%=&3000:DIM grid%(2,3),name$(2),real(1)
30 FOR I%=0 TO 2:READ name$(I%):PROCmark(name$(I%),"x"):NEXT
40 DATA one, "two, three",and a much longer one
50 a$="ab":a$=a$+a$:a$=STRING$(5,a$):PROCmark(a$,MID$(a$,3,9))
60 FOR I%=0 TO 4:ON I% GOSUB 130,140 ELSE PROCmark("","none")
70 NEXT:grid%(1,2)=EVAL("INSTR(a$,""ba"",3)*FNdeep(4)")
80 [OPT 2:EQUD grid%(1,2):EQUS LEFT$(a$,3)+RIGHT$(name$(1),4):]
90 FOR x=1 TO 0 STEP -.3:?P%=x*100:P%=P%+1:NEXT
100 CLEAR:PROCmark("after","CLEAR")
110 END
130 PROCmark("first",""):RETURN
140 IF I%=2 THEN 130 ELSE RETURN
150 DEF PROCmark(s$,t$):LOCAL end,u$:u$=s$+t$:DIM end -1
160 [OPT 2:EQUW end:EQUS u$:]:ENDPROC
170 DEF FNdeep(n):IF n=0 THEN =1 ELSE =n*FNdeep(n-1)
