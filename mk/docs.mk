# make gallery   renews the manual's pictures and docs/gallery.md

.PHONY: gallery

gallery: all
	@mk/scripts/install-packages.sh poppler-utils imagemagick
	$(PROGRAM) -q -c configs/gallery.conf -f png -o docs/images
	awk -f mk/scripts/gallery.awk configs/gallery.conf > docs/gallery.md
	$(PROGRAM) -q -c configs/weekly.conf -f pdf -o $(BUILD)/gallery --now 2026-03-16T06:00
	pdftoppm -r 80 -l 2 -png $(BUILD)/gallery/weekly.pdf $(BUILD)/gallery/page
	montage $(BUILD)/gallery/page-*.png -border 1 -bordercolor '#c8ccd2' -geometry +6+6 -strip \
		+dither -colors 255 docs/images/weekly.png
