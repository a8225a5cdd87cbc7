10 ?&70=0:P%=&2000:[OPT 2:.code LDX #0:.loop INX:BNE loop:INC &70:RTS:]:REM @code
20 CALL code:A%=1:REM @call
30 END:REM @end
