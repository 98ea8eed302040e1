"""Follow the metrics along one or two options or parameters.

\b
--vary hand_size=3..7            a range; 0..30:10 goes in steps of 10
--vary direction=ascending,either
--vary 'step_points[9]=40,50,60' one entry of a table, counted from 1
--vary 'animal_points*=0.5,1,2'  a whole table, scaled
--vary STRATEGY.PARAM=1..5       a parameter of a seated strategy
"""
