   10 REM Falling sand, after "BBC Demo 5" by Christopher Dewhurst.
   20 REM The same code as demo5.6502, as a type-in listing.
   30 MODE 5:VDU 23,1,0;0;0;0;
   40 HIMEM=&2F00:code=HIMEM
   50 oscli=&FFF7:osbyte=&FFF4
   60 cache=&3000
   70 width=40
   80 depth=256
   90 bpr=&140
  100 sourcerow=cache+width*(depth-8)+7
  110 targetrow=&7EC7
  120 PROCscreen
  130 FOR pass=0 TO 2 STEP 2
  140 P%=code
  150 [OPT pass
  160 .start
  170 LDX #command MOD 256:LDY #command DIV 256:JSR oscli
  180 .effect
  190 LDA #sourcerow MOD 256:STA &7C:LDA #sourcerow DIV 256:STA &7D
  200 LDA #targetrow MOD 256:STA &7A:LDA #targetrow DIV 256:STA &7B
  210 LDA #depth MOD 256:STA &7E
  220 \ Each pass works on copies of those, at &75-&79
  230 .L3 LDX #4
  240 .start_pass LDA &7A,X:STA &75,X:DEX:BPL start_pass
  250 \ and each row on copies of the pass's, at &70-&73
  260 .L2 LDX #3
  270 .start_row LDA &75,X:STA &70,X:DEX:BPL start_row
  280 LDA #width:STA &74:LDY #0
  290 .L1 LDA (&72),Y:STA (&70),Y
  300 TYA:CLC:ADC #8:TAY:BCC next_column
  310 INC &73:INC &71 \ Y has wrapped, at column 32
  320 .next_column DEC &74:BNE L1
  330 OPT FNup(&75,bpr)
  340 DEC &79:BNE L2
  350 \ This row has landed, so the next pass must stop short of it
  360 OPT FNup(&7A,bpr)
  370 OPT FNup(&7C,width*8)
  380 DEC &7E:BEQ done:JMP L3
  390 \ Wait five seconds for a key, then return
  400 .done LDA #129:LDX #500 MOD 256:LDY #500 DIV 256:JMP osbyte
  410 .command EQUS "LOAD B.SCREEN":EQUB 13
  420 ]
  430 NEXT
  440 CALL start
  450 END
  460 REM Moves a pointer up one row of pixels
  470 DEF FNup(pointer,bytes)
  480 [OPT pass
  490 LDA pointer:AND #7:BEQ P%+7
  500 DEC pointer:JMP P%+16
  510 LDA pointer:SEC:SBC #(bytes-7) MOD 256:STA pointer
  520 LDA pointer+1:SBC #(bytes-7) DIV 256:STA pointer+1
  530 ]
  540 =pass
  550 REM Paints rings in the cache, half a character cell at a time
  560 DEF PROCscreen
  570 DIM shade%(3):FOR I%=0 TO 3:READ shade%(I%):NEXT
  580 DATA &0F0F0F0F,&F0F0F0F0,&FFFFFFFF,0
  590 FOR Y%=0 TO depth-4 STEP 4
  600 R%=cache+Y% DIV 8*width*8+Y% MOD 8:V%=(Y%-depth/2+2) DIV 2
  610 FOR X%=0 TO width-1:U%=4*X%-2*width+2
  620 R%!(8*X%)=shade%((U%*U%+V%*V%) DIV 400 MOD 4)
  630 NEXT,
  640 OSCLI "SAVE B.SCREEN "+STR$~cache+" +"+STR$~(width*depth)
  650 ENDPROC
