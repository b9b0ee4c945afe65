# Made-up shapes: a peak or a dip, early or late.
@problemName Shapes
@univariate true
@classLabel true peak dip
@data
0,2,4,2,0,0,0,0:peak
0,0,0,1,3,4,1,0:peak
0,-3,-4,-1,0,0,0,0:dip
0,0,0,-2,-4,-4,-2,0:dip
