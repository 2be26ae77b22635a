# gnuplot -c gpu.gp LOG GPUS: seven panels of a GPU log.
# Dots coloured by place in the sweep read the log once a panel; lines would, once for each GPU.
set terminal pngcairo size 1100,1540
set output "gnuplot.png"
set datafile separator comma
set xtics time
unset key

moment(n) = timecolumn(n, "%Y/%m/%d %H:%M:%S")
reading(n) = n == 3 ? strstrt(strcol(n), "Not") == 0 : column(n)
gpus = int(ARG2)

set multiplot layout 7,1
do for [n = 3:9] {
    plot ARG1 skip 1 using (moment(1)):(reading(n)):(int($0) % gpus + 1) with dots linecolor variable
}
unset multiplot
