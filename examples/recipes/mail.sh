#!/bin/sh
# Usage: mail.sh ADDRESS REPORT.pdf
# Mails the PDF through the machine's sendmail.
set -eu

encoded=$(base64 <"$2")
sendmail -t <<END
To: $1
Subject: Performance report, $(date +%F)
MIME-Version: 1.0
Content-Type: multipart/mixed; boundary="=part="

--=part=
Content-Type: text/plain

Page one says what changed.

--=part=
Content-Type: application/pdf
Content-Transfer-Encoding: base64
Content-Disposition: attachment; filename="report-$(date +%F).pdf"

$encoded
--=part=--
END
