# Made-up shapes, of other lengths than those of train.ts.
@problemName Shapes
@univariate true
@classLabel true peak dip
@data
0,0,2,5,2,0:peak
0,0,0,-1,-3,-3,-1,0,0,0:dip
