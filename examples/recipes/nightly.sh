#!/bin/sh
# Usage: nightly.sh CONFIG FOLDER
# Writes today's report to FOLDER/DATE/, with findings compared to the last one, and an index page.
# For cron:  15 6 * * *  /path/to/nightly.sh /etc/perfreport/nightly.conf /srv/reports
set -u

config=$1
folder=$2
today=$(date +%F)

previous=
for report in "$folder"/????-??-??/report.json; do
    [ ! -f "$report" ] || [ "$report" = "$folder/$today/report.json" ] || previous=$report
done

perfreport -q -c "$config" -o "$folder/$today" --name report -f pdf,html,json --previous "$previous"
status=$?

cd "$folder" || exit 1
{
    echo '<!doctype html><meta charset="utf-8"><title>Reports</title><h1>Reports</h1><ul>'
    find . -path './[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]/report.html' | sort -r |
        sed 's|^\./\(.*\)/report.html|<li><a href="\1/report.html">\1</a> (<a href="\1/report.pdf">PDF</a>)|'
    echo '</ul>'
} >.index.html && mv .index.html index.html || exit 1
exit $status
