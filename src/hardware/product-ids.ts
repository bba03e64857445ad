// Text, not objects: a look-up parses one line, so loading these tables costs next to nothing.

/**
 * `chip|target|apu|PCI device ids`. The ids are from the table in Linux 7.0's amdgpu_drv.c and, for chips that the
 * driver finds through IP discovery, from pci.ids (2026-08-22). The targets are KFD's, else LLVM's.
 */
export const CHIP_IDS: string = `
Tahiti|gfx600||6780 6784 6788 678a 6790 6791 6792 6798 6799 679a 679b 679e 679f
Pitcairn|gfx601||6800 6801 6802 6806 6808 6809 6810 6811 6816 6817 6818 6819
Cape Verde|gfx601||6820 6821 6822 6823 6824 6825 6826 6827 6828 6829 682a 682b 682c 682d 682f 6830 6831 6835 6837 6838 6839 683b 683d 683f
Oland|gfx602||6600 6601 6602 6603 6604 6605 6606 6607 6608 6610 6611 6613 6617 6620 6621 6623 6631
Hainan|gfx602||6660 6663 6664 6665 6667 666f
Kaveri|gfx700|apu|1304 1305 1306 1307 1309 130a 130b 130c 130d 130e 130f 1310 1311 1312 1313 1315 1316 1317 1318 131b 131c 131d
Hawaii|gfx701||67a0 67a1 67a2 67a8 67a9 67aa 67b0 67b1 67b8 67b9 67ba 67be
Kabini|gfx703|apu|9830 9831 9832 9833 9834 9835 9836 9837 9838 9839 983a 983b 983c 983d 983e 983f
Mullins|gfx703|apu|9850 9851 9852 9853 9854 9855 9856 9857 9858 9859 985a 985b 985c 985d 985e 985f
Bonaire|gfx704||6640 6641 6646 6647 6649 6650 6651 6658 665c 665d 665f
Carrizo|gfx801|apu|9870 9874 9875 9876 9877
Iceland|gfx802||6900 6901 6902 6903 6907
Tonga|gfx802||6920 6921 6928 6929 692b 692f 6930 6938 6939
Fiji|gfx803||7300 730f
Polaris 10|gfx803||67c0 67c1 67c2 67c4 67c7 67c8 67c9 67ca 67cc 67cf 67d0 67df 6fdf
Polaris 11|gfx803||67e0 67e1 67e3 67e7 67e8 67e9 67eb 67ef 67ff
Polaris 12|gfx803||6980 6981 6985 6986 6987 6995 6997 699f
Vega M|gfx803||694c 694e 694f
Stoney|gfx810|apu|98e4
Vega 10|gfx900||6860 6861 6862 6863 6864 6867 6868 6869 686a 686b 686c 686d 686e 686f 687f
Raven|gfx902|apu|15dd
Picasso|gfx902|apu|15d8
Vega 12|gfx904||69a0 69a1 69a2 69a3 69af
Vega 20|gfx906||66a0 66a1 66a2 66a3 66a4 66a7 66af
Renoir|gfx90c|apu|1636
Cezanne|gfx90c|apu|1638
Lucienne|gfx90c|apu|164c
Barcelo|gfx90c|apu|15e7
Arcturus|gfx908||7388 738c 738e 7390
Aldebaran|gfx90a||7408 740c 740f 7410
Aqua Vanjaram|gfx942|apu|74a0
Aqua Vanjaram|gfx942||74a1 74a2 74a5 74a8 74a9 74b5 74b6 74b9 74bc 74bd
MI350|gfx950||75a0 75a3 75a8 75b0 75b3 75b8
Navi 10|gfx1010||7310 7312 7318 7319 731a 731b 731e 731f
Navi 12|gfx1011||7360 7362
Navi 14|gfx1012||7340 7341 7347 734f
Cyan Skillfish|gfx1013|apu|13db 13f9 13fa 13fb 13fc 13fe 143f
Navi 21|gfx1030||73a0 73a1 73a2 73a3 73a5 73a8 73a9 73ab 73ac 73ad 73ae 73af 73bf
Navi 22|gfx1031||73c0 73c1 73c3 73ce 73da 73db 73dc 73dd 73de 73df
Navi 23|gfx1032||73e0 73e1 73e2 73e3 73e8 73e9 73ea 73eb 73ec 73ed 73ef 73ff
Van Gogh|gfx1033|apu|1435 163f
Navi 24|gfx1034||7420 7421 7422 7423 7424 743f
Rembrandt|gfx1035|apu|164d 1681
Raphael|gfx1036|apu|164e
Granite Ridge|gfx1036|apu|13c0
Mendocino|gfx1036|apu|1506
Navi 31|gfx1100||7448 7449 744a 744b 744c 745e
Navi 32|gfx1101||7460 7461 7470 747e
Navi 33|gfx1102||73f0 7480 7481 7483 7487 7489 748b 7499 749f
Phoenix|gfx1103|apu|15bf 15c8 164f
Hawk Point|gfx1103|apu|1900 1901
Strix Point|gfx1150|apu|150e
Strix Halo|gfx1151|apu|1586
Krackan|gfx1152|apu|1114
Krackan 2|gfx1153|apu|1902
Navi 44|gfx1200||7590
Navi 48|gfx1201||7550 7551
`;

/** SR-IOV functions, from libdrm's amdgpu.ids, pci.ids and AMD's device-metrics-exporter. */
export const VIRTUAL_FUNCTION_IDS: string = '686c 73ae 73ce 7410 7461 74b5 74b6 74b9 74bc 74bd 75b0 75b3 75b8';

/**
 * `device id|name`, then `|revisions=name` where the revision tells products apart; a blank name there is the first.
 * The first name covers every known revision, and is blank where only the chip does.
 * From libdrm's amdgpu.ids (2026-02-25 and later additions), pci.ids and AMD's device-metrics-exporter.
 */
export const PRODUCT_NAMES: string = `
1114|Radeon 840M / 860M|c2 d2 e2 e4 e9 ed f2 f9 fc=Radeon 860M|c3 d3 e5 ea ee f3 fa fd=Radeon 840M
1309|Radeon R7 Graphics|00=
130a|Radeon R6 Graphics|00=
130b|Radeon R4 Graphics|00=
130c|Radeon R7 Graphics|00=
130d|Radeon R6 Graphics|00=
130e|Radeon R5 Graphics|00=
130f|Radeon R7 Graphics|00 d4 d5 d6 d7=
1313|Radeon R7 Graphics|00 d4 d5 d6=
1315|Radeon R5 Graphics|00 d4 d5 d6 d7=
1316|Radeon R5 Graphics|00=
1318|Radeon R5 Graphics|00=
131b|Radeon R4 Graphics|00=
131c|Radeon R7 Graphics|00=
131d|Radeon R6 Graphics|00=
13fe|BC-250
1435|Custom GPU 0932|ae=
1506|Radeon 610M
150e|Radeon 880M / 890M|c1 c5 c6 c7 d1 d3 e1 e3 e4 f1 f3=Radeon 890M|c4 d2=Radeon 880M
1586|Radeon 8040S / 8050S / 8060S|c1 c3 c6 d1=Radeon 8060S|c2 c4 d2 d4=Radeon 8050S|d5=Radeon 8040S
15bf|Radeon 740M / 760M / 780M|00 02 06 c1 c2 c4 c6 c7 c9 cf d0 d1 d2 d3 d4 d7 d9 da dd=Radeon 780M|01 03 05 c3 c8 cb cd d5 d6 db dc df f0=Radeon 760M|07 08 c5 ca cc ce d8 de=Radeon 740M
15c8|Radeon 740M|c1 c2 c3 c4 c5 c6 c7 c8 d1 d2 d3 d4 d5 d6 d7 d8=
15d8||00=Radeon RX Vega 8 Graphics WS|91 92 a4 b4 c4 c5 cc ce d4 dc dd de df e3=Radeon Vega 3 Graphics|93=Radeon Vega 1 Graphics|a1 b1 c1 d1=Radeon Vega 10 Graphics|a2 b2 c2 c9 cb d2 d9=Radeon Vega 8 Graphics|a3 b3 c3 d3=Radeon Vega 6 Graphics|c8 ca d8 da=Radeon Vega 11 Graphics|cf=Ryzen Embedded R1305G with Radeon Vega Gfx|db=Radeon Vega 3 Graphics / 8 Graphics|e4=Ryzen Embedded R1102G with Radeon Vega Gfx
15dd||81=Ryzen Embedded V1807B with Radeon Vega Gfx|82=Ryzen Embedded V1756B with Radeon Vega Gfx|83=Ryzen Embedded V1605B with Radeon Vega Gfx|84 cc d9=Radeon Vega 6 Graphics|85=Ryzen Embedded V1202B with Radeon Vega Gfx|86 c1 c6 c9 d3 d6=Radeon Vega 11 Graphics|88 c2 c4 c8 ca d1 d5 d7=Radeon Vega 8 Graphics|c3=Radeon Vega 3 / 10 Graphics|c5 cb ce cf d8 e1 e2=Radeon Vega 3 Graphics|d0=Radeon Vega 10 Graphics
163f|Custom GPU 0405|ae e1=
164e||d8 d9 da db dc=Radeon 610M
1681|Radeon 660M / 680M|06 0a c7 c8=Radeon 680M|07 0b c9=Radeon 660M
1900|Radeon 760M / 780M|01 03 05 06 b0 b1 b2 b3 b4 b5 b6 b9 ba bb c0 c2 c4 c5 c7 c9 cb cc ce d0 d2 d4 d5 d7 d9 db dc de f0 f1 f2=Radeon 780M|02 04 07 b7 b8 c1 c3 c6 c8 ca cd cf d1 d3 d6 d8 da dd df=Radeon 760M
1901|Radeon 740M|c1 c2 c3 c6 c7 c8 c9 ca d1 d2 d3 d4 d5 d6 d7 d8=
1902|Radeon 820M / 840M|c0 c1 c3 c7 c8 ca d1 d3 d7 d8=Radeon 840M|c2 c6 c9=Radeon 820M
6600|Radeon HD 8600 / 8700M / R7 M370|00=Radeon HD 8600 / 8700M|81=Radeon R7 M370
6601|Radeon HD 8500M / 8700M|00=
6604||00=Radeon R7 M265 Series|81=Radeon R7 M350
6605||00=Radeon R7 M260 Series|81=Radeon R7 M340
6606|Radeon HD 8790M|00=
6607|Radeon R5 M240|00=
6608|FirePro W2100|00=
6610||00 87=Radeon R7 200 Series|81=Radeon R7 350|83=Radeon R5 340
6611|Radeon R7 200 Series|00 87=
6613|Radeon R7 200 Series|00=
6617||00 c7=Radeon R7 240 Series|87=Radeon R7 200 Series
6640|Radeon HD 8950 / R9 M380|00=Radeon HD 8950|80=Radeon R9 M380
6646|Radeon R9 M280X / R9 M385 / R9 M470X|00=Radeon R9 M280X|80=Radeon R9 M385 / R9 M470X
6647||00=Radeon R9 M200X Series|80=Radeon R9 M380
6649|FirePro W5100|00=
6658|Radeon R7 200 Series|00=
665c|Radeon HD 7700 Series|00=
665d|Radeon R7 200 Series|00=
665f|Radeon R7 360 Series|81=
6660||00=Radeon HD 8600M Series|81=Radeon R5 M335|83=Radeon R5 M330
6663||00=Radeon HD 8500M Series|83=Radeon R5 M320
6664|Radeon R5 M200 Series|00=
6665||00=Radeon R5 M230 Series|83=Radeon R5 M320|c3=Radeon R5 M435
6667|Radeon R5 M200 Series|00=
666f|Radeon HD 8500M|00=
66a1|Instinct MI50 / MI60 / Radeon Pro VII|02=Instinct MI60 / MI50|06=Radeon Pro VII
66a3|Radeon Pro Vega II
66af|Radeon VII|c1=
6780|FirePro W9000|00=
678a|FirePro W8000|00=
6798|Radeon R9 200 / HD 7900 Series|00=
6799|Radeon HD 7900 Series|00=
679a|Radeon HD 7900 Series|00=
679b|Radeon HD 7900 Series|00=
679e|Radeon HD 7800 Series|00=
67a0|FirePro W9100|00=
67a1|FirePro W8100|00=
67b0||00=Radeon R9 200 Series|80=Radeon R9 390 Series
67b1||00=Radeon R9 200 Series|80=Radeon R9 390 Series
67b9|Radeon R9 200 Series|00=
67c0|Radeon E9550 / Pro WX 7100 Graphics|00=Radeon Pro WX 7100 Graphics|80=Radeon E9550
67c2|Radeon PRO V7300X / Pro V7350x2|01=Radeon Pro V7350x2|02=Radeon PRO V7300X
67c4|Radeon E9560 / E9565 Graphics / Pro WX 7100 Graphics|00=Radeon Pro WX 7100 Graphics|80=Radeon E9560 / E9565 Graphics
67c7|Radeon E9390 Graphics / Pro WX 5100 Graphics|00=Radeon Pro WX 5100 Graphics|80=Radeon E9390 Graphics
67d0|Radeon PRO V7300X / Pro V7350x2|01=Radeon Pro V7350x2|02=Radeon PRO V7300X
67df|Radeon RX 470 / 480 / 570 / 580 / 590 Series|c0 eb=Radeon Pro 580X|c1 c3 e7=Radeon RX 580 Series|c2 c6 ef=Radeon RX 570 Series|c4 c7=Radeon RX 480|c5 cf d7=Radeon RX 470|e0 ff=Radeon RX 470 Series|e1=Radeon RX 590 Series|e3=Radeon RX Series|f7=Radeon RX P30PH
67e0|Radeon Pro WX Series|00=
67e3|Radeon Pro WX 4100|00=
67e8||00 01=Radeon Pro WX Series|80=Radeon E9260 Graphics
67eb|Radeon Pro V5300X|00=
67ef||c0 c7=Radeon RX Graphics|c1 c5 cf ff=Radeon RX 460|c2=Radeon Pro Series|c3 e1 e3=Radeon RX Series|e0 e5 e7=Radeon RX 560 Series|e2=Radeon RX 560X|ef=Radeon 550 Series
67ff|Radeon RX 550 / 560 / Pro 465 Series|c0=Radeon Pro 465|c1 cf ef=Radeon RX 560 Series|ff=Radeon RX 550 Series
6800|Radeon HD 7970M|00=
6801|Radeon HD 8970M|00=
6806|Radeon R9 M290X|00=
6808|FirePro W7000|00=
6809|FirePro W5000|00=
6810||00=Radeon R9 200 Series|81=Radeon R9 370 Series
6811||00=Radeon R9 200 Series|81=Radeon R7 370 Series
6818|Radeon HD 7800 Series|00=
6819|Radeon HD 7800 Series|00=
6820|Radeon R9 M275X / R9 M375 / R9 M375X|00=Radeon R9 M275X|81=Radeon R9 M375|83=Radeon R9 M375X
6821||00=Radeon R9 M200X Series|83=Radeon R9 M370X|87=Radeon R7 M380
6822|Radeon E8860|00=
6823|Radeon R9 M200X Series|00=
6825|Radeon HD 7800M Series|00=
6826|Radeon HD 7700M Series|00=
6827|Radeon HD 7800M Series|00=
6828|FirePro W600|00=
682b||00=Radeon HD 8800M Series|87=Radeon R9 M360
682c|FirePro W4100|00=
682d|Radeon HD 7700M Series|00=
682f|Radeon HD 7700M Series|00=
6830|Radeon 7800M Series|00=
6831|Radeon 7700M Series|00=
6835|Radeon R7 Series / HD 9000 Series|00=
6837|Radeon HD 7700 Series|00=
683d|Radeon HD 7700 Series|00=
683f|Radeon HD 7700 Series|00=
6860|Radeon Instinct MI25 / MI25x2 / Pro V320 / V340|00 01 02=Radeon Instinct MI25|03=Radeon Pro V340|04=Radeon Instinct MI25x2|07=Radeon Pro V320
6861|Radeon Pro WX 9100|00=
6862|Radeon Pro SSG|00=
6863|Radeon Vega Frontier Edition|00=
6864|Radeon Instinct MI25x2 / Pro V340|03 05=Radeon Pro V340|04=Radeon Instinct MI25x2
6867|Radeon Pro Vega 56
6868|Radeon Pro WX 8200|00=
6869|Radeon Pro Vega 48
686b|Radeon Pro Vega 64X
686c|Radeon Instinct MI25 MxGPU / MI25x2 MxGPU / Pro V340 MxGPU / V340L MxGPU|00 01 02 06=Radeon Instinct MI25 MxGPU|03=Radeon Pro V340 MxGPU|04=Radeon Instinct MI25x2 MxGPU|05=Radeon Pro V340L MxGPU
687f|Radeon RX Vega|01 c0 c1 c3 c7=
6900||00=Radeon R7 M260|81=Radeon R7 M360|83=Radeon R7 M340|c1=Radeon R5 M465 Series|c3=Radeon R5 M445 Series|d1 d3=Radeon 530 Series
6901|Radeon R5 M255|00=
6902|Radeon Series|00=
6907|Radeon R5 M255 / R5 M315|00=Radeon R5 M255|87=Radeon R5 M315
6920|Radeon R9 M390X / R9 M395X|00=Radeon R9 M395X|01=Radeon R9 M390X
6921|Radeon R9 M390X|00=
6929|FirePro S7100X / S7150|00=FirePro S7150|01=FirePro S7100X
692b|FirePro W7100|00=
6938||00 f0=Radeon R9 200 Series|f1=Radeon R9 380 Series
6939||00 f0=Radeon R9 200 Series|f1=Radeon R9 380 Series
694c|Radeon RX Vega M GH Graphics|c0=
694e|Radeon RX Vega M GL Graphics|c0=
6980|Radeon Pro WX 3100|00=
6981|Radeon Pro WX 3200 Series|00 01 10=
6985|Radeon Pro WX 3100|00=
6986|Radeon Pro WX 2100|00=
6987||80=Embedded Radeon E9171|c0=Radeon 550X Series|c1=Radeon RX 640|c3=Radeon 540X Series|c7=Radeon 540
6995|Radeon Pro WX 2100|00=
6997|Radeon Pro WX 2100|00=
699f||81=Embedded Radeon E9170 Series|c0 c3=Radeon 500 Series|c1=Radeon 540 Series|c7=Radeon RX 550 / 550 Series|c9=Radeon 540
69af|Radeon Pro Vega 20
6fdf|Radeon RX 580 2048SP / 590 GME|e7=Radeon RX 590 GME|ef=Radeon RX 580 2048SP
7300||c1=FirePro S9300 x2|c8 ca cb=Radeon R9 Fury Series|c9=Radeon Pro Duo
7310|Radeon Pro W5700X
7312|Radeon Pro W5700|00=
7319|Radeon Pro 5700 XT
731b|Radeon Pro 5700
731e|Radeon RX 5700B / 5700XTB|c6=Radeon RX 5700XTB|c7=Radeon RX 5700B
731f|Radeon RX 5600 / 5700 Series|c0=Radeon RX 5700 XT 50th Anniversary|c1 c5=Radeon RX 5700 XT|c2=Radeon RX 5600M|c3=Radeon RX 5700M|c4=Radeon RX 5700|ca=Radeon RX 5600 XT|cb=Radeon RX 5600 OEM
7340|Radeon RX 5300 / 5500 Series|c1=Radeon RX 5500M|c3=Radeon RX 5300M|c5=Radeon RX 5500 XT|c7=Radeon RX 5500|c9=Radeon RX 5500XTB|cf=Radeon RX 5300
7341|Radeon Pro W5500|00=
7347|Radeon Pro W5500M|00=
734f|Radeon Pro W5300M
7360|Radeon Pro 5600M / V520|41=Radeon Pro 5600M|c3=Radeon Pro V520
7362|Radeon Pro V520 / V540|c1=Radeon Pro V540|c3=Radeon Pro V520
7388|Instinct MI100 Series
738c|Instinct MI100
738e|Instinct MI100
7390|Instinct MI100 Series
73a1|Radeon PRO V620|00=
73a2|Radeon PRO W6900X
73a3|Radeon PRO W6800|00=
73a5|Radeon RX 6950 XT|c0=
73ab|Radeon PRO W6800X
73ae|Radeon PRO V620 MxGPU|00=
73af|Radeon RX 6900 XT|c0=
73bf|Radeon RX 6800 / 6800 XT / 6900 XT|c0=Radeon RX 6900 XT|c1=Radeon RX 6800 XT|c3=Radeon RX 6800
73df|Radeon RX 6700 / 6750 / 6800 Series|c0=Radeon RX 6750 XT|c1 c5=Radeon RX 6700 XT|c2 c3=Radeon RX 6800M|cf=Radeon RX 6700M|d5 e5=Radeon RX 6750 GRE 12GB|df ff=Radeon RX 6700
73e0|Radeon RX 6600M|00=
73e1|Radeon PRO W6600M|00=
73e3|Radeon PRO W6600|00=
73ef|Radeon RX 6650 / 6700 / 6800 Series|c0=Radeon RX 6800S|c1=Radeon RX 6650 XT|c2=Radeon RX 6700S|c3=Radeon RX 6650M|c4=Radeon RX 6650M XT
73f0|Radeon RX 7600M XT
73ff|Radeon RX 6600 / 6750 Series|c1=Radeon RX 6600 XT|c3=Radeon RX 6600M|c7=Radeon RX 6600|cb=Radeon RX 6600S|cf=Radeon RX 6600 LE|df=Radeon RX 6750 GRE 10GB
7408|Instinct MI250X
740c|Instinct MI250X / MI250
740f|Instinct MI210
7410|Instinct MI210 VF
7421|Radeon PRO W6500M|00=
7422|Radeon PRO W6400|00=
7423|Radeon PRO W6300 / W6300M|00=Radeon PRO W6300M|01=Radeon PRO W6300
7424|Radeon RX 6300|00=
743f||c1=Radeon RX 6500 XT|c3=Radeon RX 6500 / 6500M|c7 d7=Radeon RX 6400|c8=Radeon RX 6500M|cc=Radeon 6550S|ce=Radeon RX 6450M|cf=Radeon RX 6300M|d3=Radeon RX 6550M
7448|Radeon PRO W7900|00=
7449|Radeon PRO W7800 48GB|00=
744a|Radeon PRO W7900 Dual Slot|00=
744b|Radeon PRO W7900D|00=
744c|Radeon RX 7900 GRE / 7900 XT / 7900 XTX / 7900M|c8=Radeon RX 7900 XTX|cc=Radeon RX 7900 XT|ce=Radeon RX 7900 GRE|cf=Radeon RX 7900M
745e|Radeon PRO W7800|cc=
7460|Radeon PRO V710|00=
7461|Radeon PRO V710 MxGPU|00=
7470|Radeon PRO W7700|00=
747e|Radeon RX 7700 / 7700 XT / 7800 XT / 7800M|c8=Radeon RX 7800 XT|d8=Radeon RX 7800M|db=Radeon RX 7700|ff=Radeon RX 7700 XT
7480|Radeon RX 7600 / 7650 / 7700 / PRO W7600 Series|00=Radeon PRO W7600|c0=Radeon RX 7600 XT|c1=Radeon RX 7700S|c2=Radeon RX 7650 GRE|c3=Radeon RX 7600S|c7=Radeon RX 7600M XT|cf=Radeon RX 7600
7481|Steam Machine|c7=
7483|Radeon RX 7600M|cf=
7489|Radeon PRO W7500|00=
7499|Radeon RX 7300 / 7400 / PRO W7400|00=Radeon PRO W7400|c0=Radeon RX 7400|c1=Radeon RX 7300
749f|Radeon RX 7500
74a0|Instinct MI300A
74a1|Instinct MI300X
74a2|Instinct MI308X
74a5|Instinct MI325X
74a8|Instinct MI308X HF
74a9|Instinct MI300X HF
74b5|Instinct MI300X VF
74b6|Instinct MI308X VF
74b9|Instinct MI325X VF
74bc|Instinct MI308X HF VF
74bd|Instinct MI300X HF VF
7550|Radeon RX 9070 / 9070 GRE / 9070 XT|c0=Radeon RX 9070 XT|c2=Radeon RX 9070 GRE|c3=Radeon RX 9070
7551|Radeon AI PRO R9600D / R9700 / R9700S|c0=Radeon AI PRO R9700|c8=Radeon AI PRO R9600D|c1=Radeon AI PRO R9700S
7590|Radeon RX 9050 / 9060 Series|c0=Radeon RX 9060 XT|c1=Radeon RX 9060 XT LP|c7=Radeon RX 9060|cf=Radeon RX 9050|df=Radeon RX 9050 4GB
75a0|Instinct MI350X
75a3|Instinct MI355X
75a8|Instinct MI350P
75b0|Instinct MI350X VF
75b3|Instinct MI355X VF
75b8|Instinct MI350P VF
9830|Radeon HD 8400 / R3 Series|00=
9831|Radeon HD 8400E|00=
9832|Radeon HD 8330|00=
9833|Radeon HD 8330E|00=
9834|Radeon HD 8210|00=
9835|Radeon HD 8210E|00=
9836|Radeon HD 8200 / R3 Series|00=
9837|Radeon HD 8280E|00=
9838|Radeon HD 8200 / R3 series|00=
9839|Radeon HD 8180|00=
983d|Radeon HD 8250|00=
9850|Radeon R2 Graphics / R3 Graphics|00 03 45=Radeon R3 Graphics|40=Radeon R2 Graphics
9851|Radeon R4 Graphics / R5 Graphics / R5E Graphics|00 40=Radeon R4 Graphics|01 06=Radeon R5E Graphics|05 45=Radeon R5 Graphics
9852|Radeon E1 Graphics / R2 Graphics|00=Radeon R2 Graphics|40=Radeon E1 Graphics
9853|Radeon R1E Graphics / R2 Graphics / R4E Graphics|00 03 40=Radeon R2 Graphics|01=Radeon R4E Graphics|05 06 07 08=Radeon R1E Graphics
9854|Radeon R2 Graphics / R3 Graphics / R3E Graphics / R4 Graphics|00 02 07=Radeon R3 Graphics|01=Radeon R3E Graphics|05=Radeon R2 Graphics|06=Radeon R4 Graphics
9855|Radeon R4 Graphics / R6 Graphics|02=Radeon R6 Graphics|05=Radeon R4 Graphics
9856|Radeon R1E Graphics / R2 Graphics / R2E Graphics|00 02 06=Radeon R2 Graphics|01=Radeon R2E Graphics|05 07 08 13=Radeon R1E Graphics
9874||81 85 c5 c6=Radeon R6 Graphics|84 c4 c8 c9 cc cd e1 e2 e3 e4=Radeon R7 Graphics|87 c7 ca cb ce e5 e6=Radeon R5 Graphics|88=Radeon R7E Graphics|89=Radeon R6E Graphics
98e4||80=Radeon R5E Graphics|81=Radeon R4E Graphics|83 84=Radeon R2E Graphics|86=Radeon R1E Graphics|c0 c2 c8 c9 e9 ea=Radeon R4 Graphics|c1 c4 c6 ca d9 da=Radeon R5 Graphics|d0 d1 d2 d4=Radeon R2 Graphics|db e1 e2=Radeon R3 Graphics|eb=Radeon R3 Graphics / R4 Graphics
`;
